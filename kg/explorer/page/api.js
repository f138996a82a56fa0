// Talking to the server.

import { toParams } from "./address.js";

const GONE = "The Explorer does not answer. Start it again with “kg explore”, then try again.";

/** The response, or an Error with the server's message and whatever else it said. */
export async function request(path, query = {}, options = {}) {
  const response = await fetch(`api/${path}?${toParams(query)}`, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error(GONE);
  });
  if (response.ok) return response;
  throw problem(await response.json().catch(() => ({ error: `The Explorer failed (${response.status}).` })));
}

const problem = (said) => Object.assign(new Error(said.error), said);

export const get = async (path, query, signal) => (await request(path, query, { signal })).json();

export const post = async (path, query, body) => (await request(path, query, { method: "POST", body })).json();

/** Follows a job to its end. The server holds each answer back for a moment, unless the job ends first. */
export async function finished(job, onProgress, signal) {
  while (job.state === "running") {
    signal.throwIfAborted();
    onProgress(job);
    job = await get(`jobs/${job.id}`, {}, signal);
  }
  signal.throwIfAborted();
  if (job.state === "failed") throw problem(job);
  return job;
}

export const cancel = (job) => post(`jobs/${job.id}/cancel`).catch(() => {});

/** Makes signals, each of which aborts the one before, so that a slow answer cannot replace a newer one. */
export function turns() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
