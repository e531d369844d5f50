import type { Facts } from './facts';
import type { OrderData } from './order';

/** The data that is embedded in the page of `waves report`. */
export interface ReportData extends OrderData {
  readonly facts: Facts;
}
