import { InvalidArgumentError, Option } from 'commander';
import { createColors } from 'picocolors';
import type { Palette } from '../output/terminal';
import type { Invocation } from '../repository/invocation';

/** The flags that every command has, once parsed. */
export interface SharedFlags {
  readonly format: string;
  readonly inventory?: string;
  readonly repo?: Record<string, string>;
  readonly color?: boolean;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function addRepo(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = value.lastIndexOf('=');
  if (split < 1 || split === value.length - 1) throw new InvalidArgumentError('Write it as URL=DIR.');
  return { ...earlier, [value.slice(0, split)]: value.slice(split + 1) };
}

/** The first format is the default. */
export function sharedOptions(...formats: string[]): Option[] {
  return [
    new Option('--inventory <file>', 'the clusters: Argo CD cluster Secrets, Fleet Clusters, or the short form'),
    new Option('--repo <url=dir>', 'a local copy of a repository that manifests name (repeats)').argParser(addRepo),
    new Option('--format <format>', 'what to print').choices(formats).default(formats[0]),
    new Option('--color', 'use colour even when not on a terminal'),
    new Option('--no-color', 'use no colour'),
  ];
}

export function invocationOf({ inventory, repo }: SharedFlags): Invocation {
  return { inventory, repos: repo };
}

export function paletteOf({ color }: SharedFlags): Palette {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return createColors(
    color ?? (!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb')),
  );
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Write a whole number.');
  return Number(value);
}
