// A change of range redraws every chart. Those out of sight wait their turn, so that the page answers at once.

const waiting = new Map<HTMLElement, () => void>();
let timer = 0;
/** In milliseconds. Those in sight are painted first. */
const frame = 17;

function isInSight(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function drawNext(): void {
  const elements = [...waiting.keys()];
  const element = elements.find(isInSight) ?? elements[0];
  if (!element) return;
  const draw = waiting.get(element);
  cancel(element);
  draw?.();
  timer = window.setTimeout(drawNext);
}

export function cancel(element: HTMLElement): void {
  waiting.delete(element);
  element.ariaBusy = null;
}

export function schedule(element: HTMLElement, draw: () => void, isUrgent: boolean): void {
  if (isUrgent || isInSight(element)) {
    cancel(element);
    draw();
    return;
  }
  waiting.set(element, draw);
  element.ariaBusy = "true";
  clearTimeout(timer);
  timer = window.setTimeout(drawNext, frame);
}
