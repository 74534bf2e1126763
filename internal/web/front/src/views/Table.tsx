import {
  type ColumnDef,
  columnFilteringFeature,
  createFilteredRowModel,
  createPaginatedRowModel,
  createSortedRowModel,
  globalFilteringFeature,
  rowPaginationFeature,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from "@tanstack/preact-table";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Cell, Column, TableData } from "../document";
import { fitToPaper } from "../paper";
import { saveTable } from "../save";
import { usePage } from "../state";
import { count, plural } from "../units";
import { Row } from "./Row";

const features = tableFeatures({
  columnFilteringFeature,
  globalFilteringFeature,
  rowSortingFeature,
  rowPaginationFeature,
  filteredRowModel: createFilteredRowModel(),
  sortedRowModel: createSortedRowModel(),
  paginatedRowModel: createPaginatedRowModel(),
});

const [pageRows, printedRows] = [15, 100];
const collator = new Intl.Collator("en", { numeric: true });

function sortValue(cell: Cell = null): string | number | undefined {
  if (cell === null || typeof cell !== "object") return cell ?? undefined;
  return cell.value ?? (cell.text === "-" ? undefined : cell.text);
}

/** Words come after numbers, since "for ever" is longer than any. */
function compare(a: string | number, b: string | number): number {
  if (typeof a === "number") return typeof b === "number" ? a - b : -1;
  return typeof b === "number" ? 1 : collator.compare(a, b);
}

function matches(row: Cell[], typed: string): boolean {
  const texts = row.map((cell) => (typeof cell === "object" ? cell?.text : typeof cell === "string" ? cell : ""));
  const text = texts.join("\n").toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function definitions(columns: number): ColumnDef<typeof features, Cell[]>[] {
  return Array.from({ length: columns }, (_, i) => ({
    id: String(i),
    accessorFn: (row: Cell[]) => sortValue(row[i]),
    sortFn: (a, b, id) => compare(a.getValue(id), b.getValue(id)),
    sortUndefined: "last",
    sortDescFirst: false,
  }));
}

/** The title names it to a screen reader, and names the file that it is saved as. */
export function Table({ title, columns, rows, searchable }: TableData & { title: string }): JSX.Element | null {
  const page = usePage();
  const { app, queue } = page.place.peek();
  const key = JSON.stringify([app, queue, title, columns]);
  const table = useTable({
    features,
    data: rows,
    columns: useMemo(() => definitions(columns.length), [columns.length]),
    initialState: { pagination: { pageIndex: 0, pageSize: pageRows }, ...page.tables.get(key) },
    getColumnCanGlobalFilter: (column) => column.id === "0", // one test reads the whole row
    globalFilterFn: (row, _, typed: string) => matches(row.original, typed),
  });
  page.tables.set(key, table.state);
  const isPrinting = page.isPrinting.value;
  const element = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => (isPrinting && element.current ? fitToPaper(element.current) : undefined), [isPrinting]);
  if (rows.length === 0) return null;

  const found = table.getPrePaginatedRowModel().rows;
  const filled = columns.map((_, i) => rows.some((row) => row[i] !== "")); // as names are not, in many traces
  const isPaged = searchable && (rows.length > pageRows || Boolean(table.state.globalFilter));
  const paged = isPrinting ? found.slice(0, printedRows) : table.getRowModel().rows;
  const shown = isPaged ? paged : found;
  const first = table.state.pagination.pageIndex * pageRows;
  const save = (): void =>
    saveTable(
      title,
      columns,
      found.map((row) => row.original),
      page.clock,
    );

  const heading = ({ name, unit }: Column, i: number): JSX.Element => {
    const column = table.getColumn(String(i));
    const sorted = column?.getIsSorted();
    if (!name) return <td key={i} />;
    return (
      <th key={i} scope="col" class={unit && "number"} aria-sort={sorted ? (sorted === "asc" ? "ascending" : "descending") : undefined}>
        {searchable ? (
          <button type="button" onClick={column?.getToggleSortingHandler()}>
            {name}
          </button>
        ) : (
          name
        )}
      </th>
    );
  };

  return (
    <div class="table">
      <div class="tools">
        {isPaged && (
          <input
            type="search"
            placeholder="Search"
            value={table.state.globalFilter ?? ""}
            aria-label={`Search ${title}`}
            onInput={(event) => table.setGlobalFilter(event.currentTarget.value)}
          />
        )}
        <button type="button" aria-label={`Save ${title} as CSV`} onClick={save}>
          CSV
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scroll" tabIndex={0}>
        <table ref={element} aria-label={title}>
          <thead>
            <tr>{columns.map((column, i) => filled[i] && heading(column, i))}</tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <Row key={row.id} cells={row.original} columns={columns} filled={filled} />
            ))}
          </tbody>
        </table>
      </div>
      {isPrinting && shown.length < rows.length && (
        <p class="left-out">
          This leaves out {plural(rows.length - shown.length, "row")} of {count(rows.length)}. The report has them all.
        </p>
      )}
      {isPaged && (
        <p class="pager">
          <button
            type="button"
            aria-disabled={!table.getCanPreviousPage()}
            onClick={() => table.getCanPreviousPage() && table.previousPage()}
          >
            Previous
          </button>
          <button type="button" aria-disabled={!table.getCanNextPage()} onClick={() => table.getCanNextPage() && table.nextPage()}>
            Next
          </button>
          <output>
            {found.length ? `${count(first + 1)} to ${count(first + shown.length)} of ${count(found.length)}` : "Nothing matches"}
          </output>
        </p>
      )}
    </div>
  );
}
