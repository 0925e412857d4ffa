// What `entries.js` and `libraries.js` give to the search page.

type Card = { url: string; title: string; summary: string; standing: string; kind: string; people: string[]; date: string; scope: string[] };

/** `atRoot` is its standing at the repository's root, if it is in force there. */
type Entry = { card: Card; text: string; name: string; isProse?: boolean; atRoot?: string | null };

/** Each area has the entries whose standing differs from the root's, and each path that starts an area has its number. */
type SiteData = { entries: Entry[]; areas: Record<number, string | null>[]; paths: [string, number][]; knownPaths: number[] };

/** `terms` are the stems that were found in the entry whose place is `id`. */
type Hit = { id: number; terms: string[] };

interface SearchIndex {
  addAllAsync(documents: object[], options: { chunkSize: number }): Promise<void>;
  search(query: string, options: object): Hit[];
}

interface Window {
  siteData: SiteData;
  libraries: { MiniSearch: new (options: object) => SearchIndex; stem(word: string): string };
}
