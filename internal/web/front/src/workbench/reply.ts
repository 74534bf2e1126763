import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "./api";

export interface Reply<T> {
  value?: T;
  refusal?: string;
  /** Meanwhile the rest is of an earlier question. */
  isWaiting: boolean;
}

/** Asks again whenever the question changes. A reply to an earlier one that comes late is dropped. */
export function useReply<T>(question: string, ask: () => Promise<T>): Reply<T> {
  const [reply, setReply] = useState<{ question?: string; value?: T; refusal?: string }>({});
  useLayoutEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setReply({ question, value }),
      (error) => isWanted && setReply({ question, refusal: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [question]);
  return { value: reply.value, refusal: reply.refusal, isWaiting: reply.question !== question };
}
