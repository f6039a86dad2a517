import { existsSync } from "node:fs"

/** What some suites need from the system: a program or a file, and the Debian package that has it. */
export const SYSTEM_PACKAGES = {
  shells: { zsh: "zsh", fish: "fish" },
  lfs: { "git-lfs": "git-lfs" },
  github: { gh: "gh" },
  webhook: { curl: "curl" },
  tmux: { tmux: "tmux" },
  browser: { chromium: "chromium" },
  tray: {
    Xvfb: "xvfb",
    openbox: "openbox",
    trayer: "trayer",
    xdotool: "xdotool",
    xwininfo: "x11-utils",
    "dbus-daemon": "dbus-daemon",
    "/usr/lib/x86_64-linux-gnu/libappindicator3.so.1": "libayatana-appindicator3-1",
    "/usr/lib/x86_64-linux-gnu/libwebkit2gtk-4.1.so.0": "libwebkit2gtk-4.1-0",
  },
} satisfies Record<string, Record<string, string>>

export type Suite = keyof typeof SYSTEM_PACKAGES

export const missingFor = (suite: Suite) =>
  Object.entries(SYSTEM_PACKAGES[suite])
    .filter(([need]) => !(need.startsWith("/") ? existsSync(need) : Bun.which(need)))
    .map(([, name]) => name)

export const lacks = (suite: Suite) => missingFor(suite).length > 0
