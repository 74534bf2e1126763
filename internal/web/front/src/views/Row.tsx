import type { JSX } from "preact";
import { useTheme } from "../chart/Chart";
import type { Cell, Column, Note, Unit } from "../document";
import { usePage } from "../state";
import { format } from "../units";
import { Link } from "./pieces";

/** A click anywhere on it follows the link of its first cell, which is how the keyboard gets there too. */
export function Row({ cells, columns, filled }: { cells: Cell[]; columns: Column[]; filled: boolean[] }): JSX.Element {
  const page = usePage();
  const first = typeof cells[0] === "object" ? cells[0]?.link : undefined;
  const link = page.leadsSomewhere(first) ? first : undefined;
  const follow = (event: MouseEvent): void => {
    const isOtherUse = (event.target as Element).closest("a") || getSelection()?.toString();
    if (link && !isOtherUse) page.follow(link);
  };
  return (
    <tr class={link && "leads"} onClick={follow}>
      {columns.map(({ unit }, i) => filled[i] && <CellView key={i} cell={cells[i] ?? null} unit={unit} />)}
    </tr>
  );
}

/** A long text wraps, but an id or a setting stays whole. */
const isLong = (text: string): boolean => text.length > (text.includes(" ") ? 56 : 90);

function CellView({ cell, unit }: { cell: Cell; unit: Unit }): JSX.Element {
  const page = usePage();
  const { paint } = useTheme();
  let note: Note;
  if (typeof cell === "number") note = { text: unit === "moment" ? page.clock.write(cell) : format(cell, unit) };
  else note = typeof cell === "string" ? { text: cell } : (cell ?? { text: "-" });
  const isShaded = typeof note.heat === "number";
  const classes = [unit && "number", note.tone, isShaded && "heat", isLong(note.text) && "long"];
  return (
    <td class={classes.filter(Boolean).join(" ")} style={isShaded ? { "--heat": note.heat } : undefined}>
      {note.color && <span class="swatch" style={{ borderColor: paint(note.color) }} />}
      {(note.pieces ?? [note]).map(({ text, link }, i) => [
        i > 0 && ", ",
        page.leadsSomewhere(link) ? (
          <Link key={i} to={link}>
            {text}
          </Link>
        ) : (
          text
        ),
      ])}
    </td>
  );
}
