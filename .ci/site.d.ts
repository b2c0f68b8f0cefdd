/** The labels script.* in the site's language. A build declares them at the top of site.js. */
declare const LABELS: Record<string, string>;
