import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

export function Code({ text }: { text: string }): JSX.Element {
  const lines = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // The browser withholds the clipboard, so the reader's own keys must do it.
      getSelection()?.selectAllChildren(lines.current as HTMLPreElement);
      setOutcome("Selected");
    }
  };
  return (
    <div class="code">
      <pre ref={lines}>{text}</pre>
      <button type="button" aria-live="polite" onClick={copy} onBlur={() => setOutcome("")}>
        {outcome || "Copy"}
      </button>
    </div>
  );
}
