//! Reading whole lists. Each call of the exchange replays all before it, so pages are asked for in batches. At first
//! these double, and the replays then cost no more than twice the last. A list that is read again needs only one.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::conversation::{Conversation, Flow, parse, too_many_pages, typed};
use super::request::Request;
use crate::Result;
use crate::limits::FORGE_PAGES;

/// One page of items, and one that shows that there are no more.
const FIRST_BATCH: usize = 2;
/// A deletion moves later items up, so more than the last page is read again.
const FRESH_PAGES: usize = 2;

/// A list, by its URL.
pub(super) enum Listed {
    Whole(String),
    /// A later reading needs only what has been added at its end.
    Growing(String),
}

/// The pages of each list, as they were last read.
#[derive(Default)]
pub(super) struct Pages<'a>(RefCell<HashMap<String, Vec<&'a str>>>);

struct List<'a, T> {
    url: String,
    /// Those that brought anything.
    pages: Vec<&'a str>,
    items: Vec<T>,
    ids: HashSet<String>,
    /// The numbers of the pages to ask for next, unless it is whole.
    due: Option<RangeInclusive<usize>>,
}

impl<'a> Conversation<'a> {
    /// Every item of each of `lists`, where `query` asks for long pages. Forges shorten pages, and some lists
    /// ignore `page`, so the end is the first page that brings nothing new.
    pub(super) fn lists<T: DeserializeOwned, const N: usize>(
        &self,
        lists: [Listed; N],
        query: &str,
    ) -> Flow<[Vec<T>; N]> {
        let lists = lists.into_iter().map(|it| List::resumed(it, &self.pages));
        let mut lists = lists.collect::<Result<Vec<_>>>()?;
        loop {
            let batches =
                lists.iter().enumerate().filter_map(|(index, it)| Some((index, it.due.clone()?)));
            let due =
                Vec::from_iter(batches.flat_map(|(index, pages)| pages.map(move |it| (index, it))));
            if due.is_empty() {
                break;
            }
            let read = |(index, page): &(usize, _)| {
                Request::get(format!("{}?{query}&page={page}", lists[*index].url))
            };
            self.ask_each(due.iter().map(read).collect(), |number, answer| {
                let (index, page) = due[number];
                Flow::Ok(lists[index].take(page, answer?)?)
            })?;
        }
        self.pages.0.borrow_mut().extend(lists.iter().map(|it| (it.url.clone(), it.pages.clone())));
        Ok(std::array::from_fn(|index| std::mem::take(&mut lists[index].items)))
    }
}

impl<'a, T: DeserializeOwned> List<'a, T> {
    fn resumed(listed: Listed, earlier: &Pages<'a>) -> Result<Self> {
        let (Listed::Whole(url) | Listed::Growing(url)) = &listed;
        let known = earlier.0.borrow_mut().remove(url).unwrap_or_default();
        let kept = match listed {
            Listed::Whole(_) => 0,
            Listed::Growing(_) => known.len().saturating_sub(FRESH_PAGES),
        };
        let due = Some(kept + 1..=(known.len() + FIRST_BATCH).min(FORGE_PAGES));
        let mut list = Self {
            url: url.clone(),
            pages: Vec::new(),
            items: Vec::new(),
            ids: HashSet::new(),
            due,
        };
        known[..kept].iter().try_for_each(|page| list.add(page).map(drop))?;
        Ok(list)
    }

    /// Gives whether `page` has anything new.
    fn add(&mut self, page: &'a str) -> Result<bool> {
        let count = self.items.len();
        for item in parse::<Vec<Value>>(&self.url, page)? {
            if self.ids.insert(item["id"].to_string()) {
                self.items.push(typed(&self.url, item)?);
            }
        }
        let is_new = self.items.len() > count;
        self.pages.extend(is_new.then_some(page));
        Ok(is_new)
    }

    /// Adds the page with this `number`. The last of a batch shows whether another is due.
    fn take(&mut self, number: usize, page: &'a str) -> Result<()> {
        let is_new = self.add(page)?;
        if self.due.take_if(|due| *due.end() == number).is_some() && is_new {
            if number == FORGE_PAGES {
                return Err(too_many_pages(&self.url));
            }
            self.due = Some(number + 1..=(number * 2).min(FORGE_PAGES));
        }
        Ok(())
    }
}
