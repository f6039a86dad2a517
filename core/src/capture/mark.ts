/** Opens each paragraph that capture adds to a task's notes. */
export const MODEL_MARK = "(model-written)"
