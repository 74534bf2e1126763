/** In CSS pixels, within the margins of A4 and of Letter. */
export const paperWidth = 680;

/** Paper cannot scroll. A wide table is made smaller, and its words break only if that is not enough. It returns what undoes that. */
export function fitToPaper(table: HTMLTableElement): () => void {
  const smallest = 0.75;
  table.className = "paper";
  table.style.width = `${paperWidth}px`;
  const zoom = paperWidth / table.offsetWidth;
  table.classList.toggle("tight", zoom < smallest);
  table.style.zoom = String(Math.max(smallest, zoom));
  table.style.width = `${paperWidth / Math.max(smallest, zoom)}px`;
  return () => {
    table.removeAttribute("class");
    table.removeAttribute("style");
  };
}
