import { expect, test } from "bun:test"
import { machineObstacle } from "./tray-host.ts"

test.each([
  ["darwin", "arm64", {}, undefined],
  ["win32", "x64", {}, undefined],
  ["linux", "x64", { DISPLAY: ":0" }, undefined],
  ["linux", "x64", { WAYLAND_DISPLAY: "wayland-0" }, undefined],
  ["linux", "x64", { DISPLAY: "" }, "There is no display."],
  ["linux", "arm64", { DISPLAY: ":0" }, "The tray icon is not built for linux on arm64."],
  ["freebsd", "x64", { DISPLAY: ":0" }, "The tray icon is not built for freebsd on x64."],
] as const)("%s on %s with %j", (platform, arch, env, obstacle) => {
  expect(machineObstacle({ platform, arch, env })).toBe(obstacle)
})
