//! What passes between the players: offers, remarks and names.

use super::{
    limits,
    refusal::{Refusal, require},
    sitting::Sitting,
    terms::{Ending, Mode, Offer, OfferKind, Remark, Role, are_alike, plain_text},
};
use crate::rules::Color;

/// The computer takes a draw if it expects fewer points than this.
const WORSE: f32 = 0.4;
/// After so many plies with no ejection, it takes one unless it expects this many points.
const STANDSTILL: (u32, f32) = (60, 0.6);

impl Sitting {
    pub(super) fn offer(&mut self, role: Role, kind: OfferKind) -> Result<(), Refusal> {
        let mode = self.facts.mode;
        match kind {
            OfferKind::Takeback if mode != Mode::Remote => return self.undo(role),
            OfferKind::Takeback => require(self.undo_target(role).is_some(), "You have no move to take back.")?,
            OfferKind::Draw => require(self.is_in_play(), "There is no game to draw.")?,
            OfferKind::Rematch => {
                require(mode != Mode::Analysis && !self.is_in_play(), "A rematch follows a finished game.")?;
                if mode != Mode::Remote || self.facts.next_game.is_some() {
                    self.live.is_rematch_agreed = self.facts.next_game.is_none();
                    return Ok(());
                }
            }
        }
        self.facts.offers_made = self.facts.offers_made.wrapping_add(1);
        let offer = Offer { kind, by: self.side_of(role)?, number: self.facts.offers_made };
        let is_mutual = self.facts.offer.is_some_and(|open| open.kind == kind && open.by != offer.by);
        self.facts.declined = None;
        match mode {
            Mode::Remote if !is_mutual || kind == OfferKind::Takeback => self.facts.offer = Some(offer),
            Mode::Computer if !self.would_computer_draw() => self.facts.declined = Some(offer),
            _ => self.accept(offer),
        }
        Ok(())
    }

    fn would_computer_draw(&self) -> bool {
        let is_stuck = self.moves.tree.position(self.head).quiet_plies >= STANDSTILL.0;
        self.live.outlook.is_some_and(|points| points < if is_stuck { STANDSTILL.1 } else { WORSE })
    }

    pub(super) fn answer(&mut self, role: Role, kind: OfferKind, is_accepted: bool) -> Result<(), Refusal> {
        let own = self.side_of(role)?;
        let open = self.facts.offer.take().filter(|offer| offer.kind == kind && offer.by != own);
        let offer = open.ok_or("Your opponent has not asked for that.")?;
        match is_accepted {
            true => self.accept(offer),
            false => self.facts.declined = Some(offer),
        }
        Ok(())
    }

    fn accept(&mut self, offer: Offer) {
        self.facts.offer = None;
        match offer.kind {
            OfferKind::Takeback => {
                self.take_back_to(self.last_turn_of(offer.by).unwrap_or(self.head));
                // Redoing would need consent too.
                self.tip = self.head;
            }
            OfferKind::Draw => self.decide(Ending::new(None, Ending::AGREEMENT)),
            OfferKind::Rematch => self.live.is_rematch_agreed = true,
        }
    }

    pub(super) fn withdraw(&mut self, role: Role) -> Result<(), Refusal> {
        let own = self.side_of(role)?;
        require(self.facts.offer.take().is_some_and(|offer| offer.by == own), "You have no offer to withdraw.")
    }

    /// Moving declines the opponent's offer, and withdraws one's own take-back.
    pub(super) fn lapse_offers(&mut self, mover: Color) {
        let declined = self.facts.offer.take_if(|offer| offer.by != mover);
        self.facts.declined = declined.or(self.facts.declined.filter(|offer| offer.by != mover));
        self.facts.offer.take_if(|offer| offer.kind == OfferKind::Takeback);
    }

    pub(super) fn say(&mut self, role: Role, text: &str, reference: Option<String>) -> Result<(), Refusal> {
        let side = self.side_of(role)?;
        let reference = reference.map(|text| plain_text(&text, "ref", limits::NAME_LENGTH)).transpose()?;
        let chat = &mut self.facts.chat;
        if reference.is_some() && chat.iter().any(|said| said.side == side && said.reference == reference) {
            return Ok(());
        }
        require(
            chat.len() < limits::CHAT_MESSAGES,
            format!("The chat is full, at {} messages.", limits::CHAT_MESSAGES),
        )?;
        chat.push(Remark { side, text: plain_text(text, "message", limits::CHAT_LENGTH)?, reference });
        Ok(())
    }

    pub(super) fn rename(&mut self, role: Role, side: Option<Color>, name: &str) -> Result<(), Refusal> {
        let side = side.map_or_else(|| self.side_of(role), Ok)?;
        require(self.player_of(side) == Some(role), "That is another player's name.")?;
        let name = plain_text(name, "name", limits::NAME_LENGTH)?;
        require(!are_alike(&name, &self.facts.names[(!side).index()]), "The other player has that name.")?;
        self.facts.names[side.index()] = name;
        Ok(())
    }
}
