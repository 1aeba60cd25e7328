//! Reading whole lists. Each call of the exchange replays all before it, so pages are asked for in batches that
//! double: the replays then cost no more than twice the last.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::conversation::{Conversation, Flow, parse, too_many_pages, typed};
use super::request::Request;
use crate::limits::FORGE_PAGES;

/// One page of items, and one that shows that there are no more.
const FIRST_BATCH: usize = 2;

struct List<T> {
    url: String,
    items: Vec<T>,
    ids: HashSet<String>,
    is_whole: bool,
}

impl Conversation<'_> {
    /// Every item of the list at each of `urls`, where `query` asks for long pages. Forges shorten pages, and
    /// some lists ignore `page`, so the end is the first page that brings nothing new.
    pub(super) fn lists<T: DeserializeOwned, const N: usize>(
        &self,
        urls: [String; N],
        query: &str,
    ) -> Flow<[Vec<T>; N]> {
        let mut lists =
            urls.map(|url| List { url, items: Vec::new(), ids: HashSet::new(), is_whole: false });
        let mut read = 0;
        while let Some(unfinished) = lists.iter().find(|it| !it.is_whole) {
            let pages = read + 1..=(read * 2).clamp(FIRST_BATCH, FORGE_PAGES);
            if pages.is_empty() {
                return Err(too_many_pages(&unfinished.url).into());
            }
            let open = (0..N).filter(|index| !lists[*index].is_whole);
            let due =
                Vec::from_iter(open.flat_map(|index| pages.clone().map(move |page| (index, page))));
            let url =
                |(index, page): &(usize, _)| format!("{}?{query}&page={page}", lists[*index].url);
            self.ask_each(
                due.iter().map(|it| Request::get(url(it))).collect(),
                |number, answer| {
                    let list = &mut lists[due[number].0];
                    list.add(parse(&list.url, answer?)?)
                },
            )?;
            read = *pages.end();
        }
        Ok(lists.map(|list| list.items))
    }
}

impl<T: DeserializeOwned> List<T> {
    fn add(&mut self, page: Vec<Value>) -> Flow<()> {
        let count = self.items.len();
        for item in page {
            if self.ids.insert(item["id"].to_string()) {
                self.items.push(typed(&self.url, item)?);
            }
        }
        self.is_whole = self.items.len() == count;
        Ok(())
    }
}
