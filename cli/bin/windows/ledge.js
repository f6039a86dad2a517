#!/usr/bin/env bun --no-env-file --config=NUL
// The usual first line cannot start on Windows: Bun's shim takes -S for the program, and there is no /dev/null.
// `bun link` in this folder makes a ledge.exe from this one, which any shell can run.
require("../ledge.js")
