package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.Shop;

/** What the loaders of one import share. */
record Job(
    Shop shop,
    Statements statements,
    Journal journal,
    Identities identities,
    ImportOptions options,
    Tally tally) {}
