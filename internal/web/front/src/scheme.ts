export const prefersDark = (): boolean => matchMedia("screen and (prefers-color-scheme: dark)").matches;

export function showScheme(isDark: boolean): void {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}
