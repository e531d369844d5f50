import { vi } from 'vitest';

// Test files share a process, so that the package is loaded only once. Each still gets its own copy of the helpers,
// which register their hooks when they are loaded.
vi.resetModules();
