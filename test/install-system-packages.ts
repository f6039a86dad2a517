import { missingFor, type Suite, SYSTEM_PACKAGES } from "./support/system.ts"

const missing = () => [...new Set((Object.keys(SYSTEM_PACKAGES) as Suite[]).flatMap(missingFor))]

if (missing().length > 0 && process.getuid?.() === 0 && Bun.which("apt-get")) {
  console.log(`Installing ${missing().join(", ")}`)
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" }
  for (const args of [
    ["update"],
    ["install", "-y", "--no-install-recommends", "-o", "Dpkg::Options::=--force-unsafe-io", ...missing()],
  ]) {
    Bun.spawnSync(["apt-get", "-qq", ...args], { env, stdout: "ignore", stderr: "inherit" })
  }
}

if (missing().length > 0) {
  console.error(`The suites that need ${missing().join(", ")} cannot run.`)
  if (process.env.CI === "true") process.exit(1)
}
