//! Look-ups in the ledgers.

use super::catalog;
use super::records::{Consultation, Id, Slug};
use super::replay::InLedger;
use super::snapshot::Snapshot;
use crate::base::Result;
use crate::base::cache::unpack;

impl Snapshot<'_> {
    /// A change's consultations, in order.
    pub fn ledger(&self, change: &Slug) -> Result<Vec<Consultation>> {
        self.consultations(&catalog::change_handle(change))
    }

    /// The consultations that relied on a decision or are waiting for it, sorted by change and number.
    pub fn consultations_of(&self, decision: &Id) -> Result<Vec<Consultation>> {
        self.consultations(&catalog::consulted_handle(decision))
    }

    pub fn count_consultations(&self, verdict: &str) -> Result<usize> {
        let sql = "SELECT count(*) FROM entries WHERE store = ? AND state = ? || ?";
        let count: Option<u32> =
            self.db.value(sql, (self.store.key(), catalog::CONSULTATION, verdict))?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// The names of the changes that have a ledger.
    pub fn changes(&self) -> Result<Vec<String>> {
        let sql =
            "SELECT DISTINCT substr(handle, 2) FROM handles WHERE store = ? AND handle GLOB '#*'";
        Ok(self.db.rows(sql, [self.store.key()])?.into_iter().map(|(name,)| name).collect())
    }

    fn consultations(&self, handle: &str) -> Result<Vec<Consultation>> {
        let sql = "SELECT key, item FROM handles CROSS JOIN entries USING (store, key)
                   WHERE store = ? AND handle = ? ORDER BY key";
        let mut found = Vec::new();
        for (path, item) in self.db.rows::<(String, Vec<u8>)>(sql, (self.store.key(), handle))? {
            let text = self.store.repo.required_text(unpack::<InLedger>(&item)?.blob, &path)?;
            found.extend(Consultation::parse(&path, &text));
        }
        found.sort_by_key(|entry| (entry.change.clone(), entry.number));
        Ok(found)
    }

    pub fn next_in_ledger(&self, change: &Slug) -> Result<u32> {
        Ok(self.ledger(change)?.last().map_or(1, |last| last.number.saturating_add(1)))
    }
}
