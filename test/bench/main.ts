import { cpus } from "node:os"
import { installGlobally, packTarball } from "../support/packages.ts"
import { removeScratch, Sandbox } from "../support/sandbox.ts"
import { benchCapture } from "./capture.ts"
import { benchConnectors } from "./connectors.ts"
import { benchDesk, benchHooks } from "./desk.ts"
import { benchEverything } from "./everything.ts"
import { benchExport } from "./export.ts"
import { benchHistory, benchLargeHistory } from "./history.ts"
import { benchPanel } from "./panel.ts"
import { benchScan } from "./scan.ts"
import { benchSnapshots } from "./snapshots.ts"
import { benchTeam } from "./team.ts"
import { benchTray } from "./tray.ts"
import { benchWorkLog } from "./work-log.ts"

const SUITES = {
  hooks: benchHooks,
  desk: benchDesk,
  scan: benchScan,
  panel: benchPanel,
  history: benchHistory,
  capture: benchCapture,
  snapshots: benchSnapshots,
  connectors: benchConnectors,
  export: benchExport,
  "history-large": benchLargeHistory,
  team: benchTeam,
  tray: benchTray,
  "work-log": benchWorkLog,
  everything: benchEverything,
}

const chosen = process.argv.slice(2)
const tarball = packTarball()

const installed = () => {
  const box = new Sandbox({ withLedge: false })
  installGlobally(box, tarball)
  return box
}

console.log(
  `Bun ${Bun.version}, ${process.platform} ${process.arch}, ${navigator.hardwareConcurrency} cores of ${cpus()[0]?.model}`,
)
try {
  for (const [name, run] of Object.entries(SUITES)) {
    if (chosen.length === 0 || chosen.includes(name)) await run(installed)
  }
} finally {
  if (!process.env.KEEP_SCRATCH) removeScratch()
}
