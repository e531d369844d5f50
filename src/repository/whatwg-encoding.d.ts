declare module 'whatwg-encoding' {
  /** Decodes by the byte order mark, if there is one, and otherwise as `fallback`. */
  export function decode(bytes: Uint8Array, fallback: string): string;
}
