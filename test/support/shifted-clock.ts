// Preloaded through BUN_OPTIONS, to give one process and its children another date.
const realNow = Date.now
Date.now = () => realNow() + Number(process.env.SHIFT_DAYS) * 86_400_000
