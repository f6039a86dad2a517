const APPLE_SCRIPT = [
  "on run words_",
  "display notification (item 2 of words_) with title (item 1 of words_)",
  "end run",
]

const powerShellText = (text: string): string =>
  `[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${Buffer.from(text).toString("base64")}'))`

const balloonScript = (title: string, body: string): string =>
  [
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
    "$icon = New-Object Windows.Forms.NotifyIcon -Property @{ Icon = [Drawing.SystemIcons]::Information; Visible = $true }",
    `$icon.ShowBalloonTip(8000, ${powerShellText(title)}, ${powerShellText(body)}, 'None')`,
    "Start-Sleep 9",
    "$icon.Dispose()",
  ].join("; ")

/** The words travel as arguments or in base64, never as script. On Linux, the body may be read as markup. */
export const notificationCommand = (
  platform: NodeJS.Platform,
  title: string,
  body: string,
): Array<string> => {
  if (platform === "darwin")
    return ["osascript", ...APPLE_SCRIPT.flatMap((line) => ["-e", line]), "--", title, body]
  if (platform === "win32")
    return ["powershell", "-NoProfile", "-WindowStyle", "Hidden", "-Command", balloonScript(title, body)]
  return ["notify-send", "--app-name=Ledge", "--", title, Bun.escapeHTML(body).replaceAll("\\", "\\\\")]
}
