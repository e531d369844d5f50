const QUANTITY = /^(\d+\.?\d*|\.\d+)(?:(m)|([kKMGTPE])(i?))?$/;

/** The number that a quantity such as `500m` or `1Gi` stands for, or undefined if the value is not one. */
export function quantityOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const [, digits, milli, prefix, binary] = (typeof value === 'string' && QUANTITY.exec(value)) || [];
  if (digits === undefined) return undefined;
  if (milli) return Number(digits) / 1000;
  const power = prefix ? 'KMGTPE'.indexOf(prefix.toUpperCase()) + 1 : 0;
  return Number(digits) * (binary ? 1024 : 1000) ** power;
}
