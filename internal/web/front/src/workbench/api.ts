// The requests to the server. Their addresses are relative, since the page's own ends in the secret.
import type { PageDocument } from "../document";
import type { Draft, Job, Order, Review, Setting, View, Workbench } from "./contract";

/** The server has answered, and said no. Any other failure means that it has not answered. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Refusal ? error.message : "The server does not answer.");

async function ask<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = method === "GET" ? undefined : { "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), cache: "no-store" });
  if (!response.ok) {
    const refusal: { error?: string } = await response.json().catch(() => ({}));
    throw new Refusal(refusal.error ?? `The server has refused, with status ${response.status}.`, response.status);
  }
  return response.status === 204 ? (undefined as T) : response.json();
}

export const getWorkbench = (): Promise<Workbench> => ask("GET", "workbench");
export const checkDraft = (draft: Draft): Promise<Review> => ask("POST", "check", draft);
export const findSettings = (query: string, draft: Draft): Promise<Setting[]> => ask("POST", "settings", { query, draft });
export const startJob = (order: Order): Promise<Job> => ask("POST", "jobs", order);
export const cancelJob = (id: number): Promise<void> => ask("POST", `jobs/${id}/cancel`);
export const deleteJob = (id: number): Promise<void> => ask("DELETE", `jobs/${id}`);
export const getView = (id: number, view: View): Promise<PageDocument> => ask("GET", `jobs/${id}/views/${view}`);
export const downloadAddress = (id: number, name: string): string => `api/jobs/${id}/downloads/${name}`;
