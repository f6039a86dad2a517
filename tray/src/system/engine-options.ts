/**
 * JavaScriptCore sizes its heap by the machine's memory and keeps what its optimising compilers took. A process
 * that stays all day and mostly waits is better off small. The engine reads these only as it starts.
 */
export const SMALL_ENGINE: Readonly<Record<string, string>> = {
  BUN_JSC_forceRAMSize: String(32 * 2 ** 20),
  BUN_JSC_useDFGJIT: "0",
}

/** For the programs that the app starts, since some agents run on Bun too. */
export const ordinaryEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !(name in SMALL_ENGINE)))
