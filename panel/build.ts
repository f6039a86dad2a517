// Builds the panel and prints its files as one JSON object, by URL path.
import { join } from "node:path"

process.env.NODE_ENV = "production"
const [{ build }, { default: solid }] = await Promise.all([import("vite"), import("vite-plugin-solid")])

const result = await build({
  root: import.meta.dir,
  configFile: false,
  envDir: false,
  logLevel: "silent",
  // Charts.css has @property rules that browsers drop as invalid, and the minifier must do the same.
  css: { postcss: {}, lightningcss: { errorRecovery: true } },
  resolve: { alias: { "@ledge/core": join(import.meta.dir, "..", "core", "src") } },
  plugins: [solid()],
  build: {
    write: false,
    assetsInlineLimit: 0,
    modulePreload: false,
    cssTarget: ["chrome123", "safari17.5", "firefox120"],
  },
})

const files = [result].flat().flatMap((bundle) => ("output" in bundle ? bundle.output : []))
const page = files.map((file) => [
  `/${file.fileName}`,
  file.type === "chunk" ? file.code : Buffer.from(file.source).toString(),
])
console.log(JSON.stringify(Object.fromEntries(page)))
