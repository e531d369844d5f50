import { writeSimple } from './simple/write';
import { writeInFull } from './write-in-full';

/** Writes YAML that means the same to a YAML 1.1 reader, a YAML 1.2 reader and the controllers. */
export function writeYaml(...documents: unknown[]): string {
  return documents.map((document) => writeSimple(document) ?? writeInFull(document)).join('---\n');
}
