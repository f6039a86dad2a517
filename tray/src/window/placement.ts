export interface Screen {
  /** In physical pixels. */
  readonly size: { readonly width: number; readonly height: number }
  readonly position: { readonly x: number; readonly y: number }
  readonly scaleFactor: number
}

export interface Bounds {
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
}

const WIDTH = 420
const SHARE_OF_HEIGHT = 0.6

/** Against one edge and centred on it, in logical pixels. */
export const placeWindow = ({ size, position, scaleFactor }: Screen, edge: string): Bounds => {
  const logical = (pixels: number): number => Math.round(pixels / scaleFactor)
  return {
    x: edge === "left" ? logical(position.x) : logical(position.x + size.width) - WIDTH,
    y: logical(position.y + (size.height * (1 - SHARE_OF_HEIGHT)) / 2),
    width: WIDTH,
    height: logical(size.height * SHARE_OF_HEIGHT),
  }
}
