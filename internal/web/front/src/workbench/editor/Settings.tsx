import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { findSettings } from "../api";
import type { Review, Setting } from "../contract";
import { draft } from "../draft";
import { useReply } from "../reply";
import { Meaning, SettingField, Text } from "./fields";
import { shareOf } from "./Share";

/** The part of a key that is for the user to fill in. */
const blank = /<[^>]*>|\*/;

const isKey = (query: string): boolean => /^\S+\.\S+$/.test(query) && !blank.test(query);

const unknown = (key: string): Setting => ({ key, name: key, value: "", base: "", default: "", meaning: "", status: "unknown" });

/** The settings that a search finds, and then the others that the draft sets. The shares are with their queues. */
export function Settings({ review }: { review: Review }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState("");
  // The field that has the focus stays, even when it is typed back to its base and leaves the draft.
  const [held, hold] = useState<Setting | undefined>(undefined);
  const query = typed.trim();
  const reply = useReply(`${review.scheduler} ${query}`, async () => (query ? findSettings(query, draft.value) : []));

  const known = new Map([...(held ? [held] : []), ...(reply.value ?? []), ...review.settings].map((setting) => [setting.key, setting]));
  const shares = new Set(review.queues.map((queue) => shareOf(queue)?.key));
  const found = [...(reply.value ?? []).map(({ key }) => key), ...(isKey(query) ? [query] : [])];
  const own = [...Object.keys(draft.value.settings), ...(held ? [held.key] : [])].filter((key) => !shares.has(key));
  const settings = [...new Set([...found, ...own.sort()])].map((key) => known.get(key) ?? unknown(key));

  const search = (text: string): void => {
    hold(undefined);
    setTyped(text);
  };
  const fillIn = (key: string): void => {
    const field = box.current?.querySelector("input") as HTMLInputElement;
    const { index, 0: word } = blank.exec(key) as RegExpExecArray;
    search(key);
    field.value = key;
    field.focus();
    field.setSelectionRange(index, index + word.length);
  };
  return (
    <div ref={box} aria-busy={reply.isWaiting}>
      <Text class="search" aria-label="Find a setting" placeholder="Find a setting, by its key or meaning" value={typed} change={search} />
      {reply.refusal && <p class="finding error">{reply.refusal}</p>}
      {query && found.length === 0 && !reply.isWaiting && <p class="hint">No setting has all those words.</p>}
      {settings.map((setting) =>
        blank.test(setting.key) && !(setting.key in draft.value.settings) ? (
          <Pattern key={setting.key} setting={setting} fillIn={fillIn} />
        ) : (
          <div key={setting.key} onFocusIn={() => hold(setting)}>
            <SettingField setting={setting} label={setting.key} />
          </div>
        ),
      )}
    </div>
  );
}

function Pattern({ setting, fillIn }: { setting: Setting; fillIn: (key: string) => void }): JSX.Element {
  return (
    <div class="field setting">
      <div class="line">
        <span class="name">{setting.key}</span>
        <button type="button" aria-label={`Fill in ${setting.key}`} onClick={() => fillIn(setting.key)}>
          Fill in
        </button>
      </div>
      <Meaning setting={setting} />
    </div>
  );
}
