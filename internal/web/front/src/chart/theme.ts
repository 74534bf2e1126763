import { echarts } from "./echarts";

export interface Theme {
  ink: string;
  faint: string;
  rule: string;
  paper: string;
  /** The shade of a node that is full. */
  fullest: string;
  /** A series' colour as the theme shows it. */
  paint: (color: string) => string;
}

const light: Theme = { ink: "#1c2733", faint: "#566370", rule: "#e3e8ed", paper: "#ffffff", fullest: "#16324f", paint: (color) => color };
const dark: Theme = { ink: "#e4e9ee", faint: "#a3afbb", rule: "#303a45", paper: "#161b21", fullest: "#eaf3fb", paint: forDark };

export const themeOf = (isDark: boolean): Theme => (isDark ? dark : light);

/** Dark colours would vanish, and the pale ones of ordinary time would outshine those of lost time. */
function forDark(color: string): string {
  const brightness = echarts.color.lum(color, 0);
  if (brightness < 0.3) return echarts.color.lerp(0.4, [color, "#ffffff"]);
  const [red = 0, green = 0, blue = 0] = echarts.color.parse(color) ?? [];
  return Math.min(red, green, blue) > 155 ? echarts.color.lerp(0.55, [color, dark.paper]) : color;
}
