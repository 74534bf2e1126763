import { effect } from "@preact/signals";
import { options, render } from "preact";
import type { PageDocument } from "./document";
import { fromHash, toHash } from "./place";
import { showScheme } from "./scheme";
import { type Host, PageContext, PageState } from "./state";
import { Page } from "./views/Page";

/** Shows a page in an element, and ties it to the window's address, theme and printing. It returns what undoes that. */
export function mount(root: HTMLElement, source: PageDocument, host?: Host): () => void {
  const page = new PageState(source, host);
  const listening = new AbortController();
  const { signal } = listening;
  const addressed = (): string => toHash(fromHash(location.hash));

  history.scrollRestoration = "manual"; // the views keep their own places
  page.place.value = fromHash(location.hash);
  const followAddress = (): void => {
    if (addressed() !== toHash(page.place.value)) page.place.value = fromHash(location.hash);
  };
  addEventListener("hashchange", followAddress, { signal });

  // The browser lays the page out for paper as soon as the event is over, so the views must change within it.
  const setPrinting = (isPrinting: boolean): void => {
    const usual = options.debounceRendering;
    options.debounceRendering = (renderNow) => renderNow();
    page.isPrinting.value = isPrinting;
    options.debounceRendering = usual;
  };
  addEventListener("beforeprint", () => setPrinting(true), { signal });
  addEventListener("afterprint", () => setPrinting(false), { signal });

  const stopAddress = effect(() => {
    const hash = toHash(page.place.value);
    if (hash !== addressed()) location.hash = hash === "#" ? "#all" : hash; // an empty one would scroll to the top
  });
  const stopTheme = effect(() => showScheme(page.isDark.value && !page.isPrinting.value));

  root.replaceChildren();
  render(
    <PageContext value={page}>
      <Page />
    </PageContext>,
    root,
  );
  return () => {
    render(null, root);
    listening.abort();
    stopAddress();
    stopTheme();
  };
}
