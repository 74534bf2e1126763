import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Queue, Setting } from "../contract";
import { isChanged, set, textOf, undo } from "../draft";
import { review } from "../review";
import { Text, Undo } from "./fields";
import { Findings, queueFindings, tiesTo, useFieldFindings } from "./findings";
import { divide } from "./rebalance";

export const shareOf = (queue: Queue): Setting | undefined => queue.share_form && queue.settings[0];

/** The number in the first of some texts that has one. */
const numberIn = (...texts: string[]): number => texts.map(Number.parseFloat).find((x) => x >= 0 && Number.isFinite(x)) ?? 0;

const amountOf = (share: Setting): number => numberIn(textOf(share), share.base, share.default);

/** The base may spell the same number otherwise, as 50.0. */
function written(share: Setting, amount: number, suffix = ""): [Setting, string] {
  const isBase = amount === numberIn(share.base, share.default) && (share.base === "" || share.base.endsWith("w") === (suffix === "w"));
  return [share, isBase ? share.base : amount + suffix];
}

interface Props {
  queue: Queue;
  share: Setting;
  /** The queues of its parent in its partition, itself among them. */
  family: Queue[];
}

export function Share({ queue, share, family }: Props): JSX.Element {
  const field = `settings.${share.key}`;
  const placed = useFieldFindings(field);
  const isEdited = isChanged(share);
  // That the shares do not add up is a finding of the parent.
  const ties = tiesTo(placed, queueFindings(queue.path), ...(isEdited ? [queueFindings(queue.parent)] : []));
  const Slider = queue.share_form && sliders[queue.share_form];
  return (
    <div class={`field share ${isEdited ? "changed" : ""}`}>
      <div class="line">
        {Slider && <Slider queue={queue} share={share} family={family} />}
        <Text
          name={field}
          aria-label={`${share.name} of ${queue.path}`}
          title={share.key}
          value={textOf(share)}
          placeholder={share.default}
          {...ties}
          change={(text) => set([[share, text]])}
        />
        <span class="hint">{queue.share_form && units[queue.share_form]}</span>
        <Undo what={`the share of ${queue.path}`} isNeeded={isEdited} act={() => undo([share])} />
      </div>
      <Findings {...placed} />
    </div>
  );
}

const sharesLike = (queue: Queue, family: Queue[]): Setting[] =>
  family.flatMap((other) => (other.share_form === queue.share_form ? (shareOf(other) ?? []) : []));

/** If the others have nothing left, they get back their old proportions, or else equal ones. */
function proportionsOf(others: Setting[]): number[] {
  const choices = [others.map(amountOf), others.map(({ base }) => numberIn(base))];
  return choices.find((amounts) => amounts.some((x) => x > 0)) ?? others.map(() => 1);
}

function PercentSlider({ queue, share, family }: Props): JSX.Element {
  // Taken once for a whole drag, or each step would round what the last had rounded.
  const proportions = useRef<number[] | undefined>(undefined);
  const forget = (): void => {
    proportions.current = undefined;
  };
  const move = (amount: number): void => {
    const others = sharesLike(queue, family).filter(({ key }) => key !== share.key);
    proportions.current ??= proportionsOf(others);
    const parts = divide(100 - amount, proportions.current);
    set([written(share, amount), ...others.map((other, i) => written(other, parts[i] ?? 0))]);
  };
  return (
    <input
      type="range"
      aria-label={`Share of ${queue.path}`}
      max={100}
      step={family.length > 20 ? 0.1 : 1}
      value={amountOf(share)}
      disabled={family.length === 1}
      onPointerDown={forget}
      onBlur={forget}
      onInput={(event) => move(event.currentTarget.valueAsNumber)}
    />
  );
}

function WeightSlider({ queue, share, family }: Props): JSX.Element {
  // The scale is by the bases, so that it does not stretch during a drag.
  const heaviest = Math.max(1, ...sharesLike(queue, family).map(({ base }) => numberIn(base)));
  const suffix = review.value?.scheduler === "capacity" ? "w" : "";
  return (
    <input
      type="range"
      aria-label={`Share of ${queue.path}`}
      max={Math.ceil(5 * heaviest)}
      step={heaviest > 4 ? 1 : 0.1}
      value={amountOf(share)}
      onInput={(event) => set([written(share, event.currentTarget.valueAsNumber, suffix)])}
    />
  );
}

const units = { percent: "%", weight: "weight", amounts: "" };
const sliders = { percent: PercentSlider, weight: WeightSlider, amounts: undefined };
