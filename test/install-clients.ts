// Before the tests, since two of their processes could otherwise install one package at once.
import { claudeCode, codexCli, geminiCli } from "./support/packages.ts"
import { removeScratch } from "./support/sandbox.ts"

for (const install of [claudeCode, codexCli, geminiCli]) install()
removeScratch()
