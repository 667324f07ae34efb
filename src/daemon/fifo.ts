import { closeSync, constants, openSync } from "node:fs";

/** Opens a FIFO for writing without waiting. `undefined` says that nobody is reading it. */
export const openIfRead = (path: string): number | undefined => {
  try {
    return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
};

export const hasReader = (path: string): boolean => {
  const descriptor = openIfRead(path);
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor !== undefined;
};

/** Opens both ends, so that it neither waits for a writer nor ends when one leaves. */
export const holdOpen = (path: string): number => openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
