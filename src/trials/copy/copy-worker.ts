import { parentPort } from "node:worker_threads";
import { copyFile, type CopyJob } from "./copy-file.ts";

parentPort?.on("message", (jobs: ReadonlyArray<CopyJob>) => parentPort?.postMessage(jobs.map((job) => copyFile(job))));
