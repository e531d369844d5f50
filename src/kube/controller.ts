/** A controller that waves models. */
export interface ControllerInfo {
  /** Its key under `versions` in waves.yaml. */
  readonly id: string;
  /** Its name in messages. */
  readonly title: string;
  /** The release whose code the model follows. */
  readonly modelledVersion: string;
  /** Whether its patch releases may add fields. */
  readonly addsFieldsInPatches?: boolean;
}
