//! What programs can rely on, and what they must do, as lines that can be compared.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

const DEMANDS: &str = " DEMANDS ";

/// Offers may only grow. What a released offer demands may only shrink.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Surface {
    offers: BTreeSet<String>,
    demands: BTreeSet<(String, String)>,
}

impl Surface {
    pub(super) fn parse(record: &str) -> Self {
        let mut surface = Self::default();
        for line in record.lines() {
            match line.split_once(DEMANDS) {
                Some((offer, demand)) => surface.demand(offer, demand),
                None => surface.offer(line),
            }
        }
        surface
    }

    /// Something that a program may use.
    pub(super) fn offer(&mut self, offer: impl Into<String>) {
        self.offers.insert(offer.into());
    }

    /// Something that a program must supply or handle, if it uses `offer`.
    pub(super) fn demand(&mut self, offer: &str, demand: impl Into<String>) {
        self.offer(offer);
        self.demands.insert((offer.to_owned(), demand.into()));
    }

    /// Each way in which this surface fails a program that was written against `released`.
    pub(super) fn breaks(&self, released: &Self) -> Vec<String> {
        let gone = released.offers.difference(&self.offers).map(|offer| format!("gone: {offer}"));
        let harder = (self.demands.difference(&released.demands))
            .filter(|(offer, _)| released.offers.contains(offer))
            .map(|(offer, demand)| format!("{offer} now demands {demand}"));
        gone.chain(harder).collect()
    }
}

impl Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let demanding: BTreeSet<_> = self.demands.iter().map(|(offer, _)| offer).collect();
        let plain = self.offers.iter().filter(|offer| !demanding.contains(offer)).cloned();
        let demands =
            self.demands.iter().map(|(offer, demand)| format!("{offer}{DEMANDS}{demand}"));
        let lines: BTreeSet<_> = plain.chain(demands).collect();
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Surface;

    #[test]
    fn only_a_lost_offer_or_a_new_demand_of_an_old_one_breaks() {
        let released = Surface::parse("diff DEMANDS range\ndiff DEMANDS dialect\ngate\nexplain\n");
        let today = Surface::parse("diff DEMANDS range\ngate DEMANDS base\nprepare DEMANDS base\n");

        let breaks = today.breaks(&released);

        assert_eq!(breaks, ["gone: explain", "gate now demands base"]);
        assert_eq!(Surface::parse(&today.to_string()), today);
    }
}
