// Writes the assets that the Go package page embeds, and the licences of all that is in them.
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const assets = "../page/assets";
rmSync(assets, { recursive: true, force: true });
mkdirSync(`${assets}/licenses`, { recursive: true });

const { metafile } = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/page.css", out: "page" },
    { in: "src/workbench/main.tsx", out: "workbench" },
    { in: "src/workbench/workbench.css", out: "workbench" },
  ],
  outdir: assets,
  bundle: true,
  minify: true,
  lineLimit: 200,
  banner: { js: "// Built from internal/web/front. It includes Preact, TanStack Table and Papa Parse, under the MIT License." },
  target: "es2022",
  metafile: true,
});
copyFileSync("node_modules/echarts/dist/echarts.min.js", `${assets}/echarts.min.js`);
copyFileSync("node_modules/echarts/licenses/LICENSE-d3", `${assets}/licenses/LICENSE-d3`);
copyFileSync("node_modules/echarts/NOTICE", `${assets}/licenses/NOTICE-echarts`);

const bundled = Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []);
for (const name of new Set([...bundled, "echarts", "zrender", "tslib"])) {
  const licence = readdirSync(`node_modules/${name}`).find((file) => /^licen[cs]e(\.|$)/i.test(file));
  copyFileSync(`node_modules/${name}/${licence}`, `${assets}/licenses/LICENSE-${name.replace("@", "").replace("/", "-")}`);
}
