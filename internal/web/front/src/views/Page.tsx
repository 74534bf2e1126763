import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Charts, EventsContext } from "../chart/Chart";
import type { Block, ChartGroup } from "../document";
import { usePage } from "../state";
import { Explorer } from "./Explorer";
import { Brand, Findings, Link, Menu } from "./pieces";
import { Table } from "./Table";

export function Page(): JSX.Element {
  const page = usePage();
  const { title, subtitle, blocks } = page.document;
  const place = page.place.value;
  const main = useRef<HTMLDivElement>(null);
  const [headings, setHeadings] = useState<string[]>([]);
  const subject = page.runs.length > 0 ? (place.app ?? place.queue) : undefined;
  const latestSubject = useRef(subject);
  if (subject !== latestSubject.current) page.scrolls.set(latestSubject.current ?? "", scrollY); // before the old view has gone
  const whole = useMemo(() => <Blocks blocks={blocks} />, [blocks]);

  // The keyboard goes on from where a link has led.
  useLayoutEffect(() => {
    const found = [...(main.current?.querySelectorAll("h2") ?? [])];
    const names = found.map((heading) => heading.textContent);
    if (names.join() !== headings.join()) setHeadings(names);
    const target = found.find((heading) => heading.textContent === place.section);
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
    if (!target && subject !== latestSubject.current) {
      scrollTo(0, place.app === undefined ? (page.scrolls.get(subject ?? "") ?? 0) : 0);
      found[0]?.focus({ preventScroll: true });
    }
    latestSubject.current = subject;
  }, [place]);

  const Body = page.host ? "div" : "main"; // a host has its own
  return (
    <EventsContext value={page.runs[0]?.events ?? []}>
      <header>
        {!page.host && <Brand isDark={page.isDark} />}
        <h1>{title}</h1>
        {subtitle && <p class="subtitle">{subtitle}</p>}
        <nav aria-label="Sections">
          {[...new Set(headings)].slice(subject === undefined ? 0 : 1, 24).map((section) => (
            <Link key={section} to={{ ...place, section }}>
              {section}
            </Link>
          ))}
        </nav>
      </header>
      <Body ref={main}>{subject === undefined ? whole : <Explorer />}</Body>
      <footer>Simulated by yarnsim. Charts are drawn by Apache ECharts, under the Apache License 2.0.</footer>
    </EventsContext>
  );
}

function Blocks({ blocks }: { blocks: Block[] }): JSX.Element {
  const page = usePage();
  let heading = page.document.title;
  const views = blocks.map((block, i) => {
    heading = block.heading ?? heading;
    return <BlockView key={i} block={block} heading={heading} />;
  });
  return <>{views}</>;
}

function BlockView({ block, heading }: { block: Block; heading: string }): JSX.Element | null {
  const { host } = usePage();
  if (block.heading) return <Heading text={block.heading} />;
  if (block.text) return <p>{block.text}</p>;
  if (block.code) return host?.code(block.code) ?? <pre>{block.code}</pre>;
  if (block.findings) return <Findings notes={block.findings} />;
  if (block.table) return <Table title={heading} {...block.table} />;
  if (block.charts) return <Picker {...block.charts} />;
  if (block.runs) return <Explorer />;
  return (
    <ul>
      {block.list?.map((item, i) => (
        <li key={i}>{item}</li>
      ))}
    </ul>
  );
}

/** The tables that Go has worked out cannot follow the range, and say so while there is one. */
function Heading({ text }: { text: string }): JSX.Element {
  const page = usePage();
  return (
    <>
      <h2 tabIndex={-1}>{text}</h2>
      {page.chosen.value && <p class="aside">The text and tables of this section are of the whole run.</p>}
    </>
  );
}

function Picker({ label, choices }: ChartGroup): JSX.Element {
  const [chosen, choose] = useState(0);
  return (
    <>
      {label && <Menu label={label} choices={choices.map(({ name }) => name)} chosen={chosen} choose={choose} />}
      <Charts drawings={choices[chosen]?.drawings ?? []} />
    </>
  );
}
