#include "comm/inbox.hpp"

#include <fmt/core.h>

#include "core/worker.hpp"

namespace furl::comm {

Inbox::Inbox(Channel& channel, Outbox& outbox)
    : channel_(channel),
      outbox_(outbox),
      pool_(channel.pool),
      small_limit_bytes_(channel.budget_bytes),
      large_limit_bytes_(channel.budget_bytes) {}

Index Inbox::small_bytes() const {
  constexpr Index usual_frame_bytes = 256;  // With the header of a small payload.
  return pool_.live_frames() * usual_frame_bytes + outbox_.forwarded_bytes() +
         small_payloads_->load(std::memory_order_relaxed);
}

// One tile always fits, however large.
Index Inbox::bytes_with_next_offer() const {
  const Index held = large_payloads_->load(std::memory_order_relaxed);
  return held == 0 ? 0 : held + offers_.top().activation.extent.bytes();
}

void Inbox::relieve() {
  if (!batches_.empty() && small_bytes() > small_limit_bytes_) {
    small_limit_bytes_ = 2 * small_bytes();
  }
  if (!offers_.empty() && bytes_with_next_offer() > large_limit_bytes_) {
    large_limit_bytes_ = 2 * bytes_with_next_offer();
  }
}

void Inbox::batch_arrived(int rank, std::span<const std::byte> batch) {
  if (pool_.has_failed()) return;
  if (batches_.empty() && small_bytes() <= small_limit_bytes_) {
    unpack(rank, batch);
  } else {
    batches_.emplace_back(rank, Bytes(batch.begin(), batch.end()));
  }
}

bool Inbox::take_in() {
  if (pool_.has_failed()) return false;
  bool any = false;
  for (; !batches_.empty() && small_bytes() <= small_limit_bytes_; batches_.pop_front()) {
    unpack(batches_.front().first, batches_.front().second);
    any = true;
  }
  if (pool_.feeder != nullptr) any |= take_in_expected();
  while (!offers_.empty() && channel_.transport.has_free_tag() &&
         bytes_with_next_offer() <= large_limit_bytes_) {
    accept(offers_.top());
    offers_.pop();
    any = true;
  }
  return any;
}

bool Inbox::is_receiving() const {
  if (in_flight_ > 0) return true;
  if (pool_.feeder == nullptr || pool_.has_failed()) return false;
  return rendezvous_.has_news() || !offers_.empty();
}

bool Inbox::take_in_expected() {
  std::vector<Offer> expected = rendezvous_.take_matched();
  for (Offer& offer : expected) {
    if (offer.activation.payload == Activation::Payload::offered) {
      offers_.push(std::move(offer));
    } else {
      deliver(offer.rank, offer.activation, offer.key, offer.below, std::move(*offer.inside));
    }
  }
  return !expected.empty();
}

detail::Handle Inbox::unpack_payload(const Activation& activation, std::span<const Index> key,
                                     Reader& reader) {
  if (activation.payload != Activation::Payload::inside) return {};
  detail::Handle data = data::allocate(activation.extent, small_payloads_);
  std::ranges::copy(reader.read_all<std::byte>(activation.extent.bytes()),
                    static_cast<std::byte*>(data->host.data));
  note_message(activation, key, std::nullopt);
  return data;
}

void Inbox::unpack(int rank, std::span<const std::byte> batch) {
  for (Reader reader(batch); !reader.rest().empty();) {
    const auto activation = reader.read<Activation>();
    const auto key =
        reader.read_all<Index>(pool_.classes.at(activation.task_class).info->parameters);
    const auto below = reader.read_all<int>(activation.ranks_below);
    detail::Handle data = unpack_payload(activation, key, reader);
    if (pool_.feeder == nullptr && activation.payload != Activation::Payload::offered) {
      deliver(rank, activation, key, below, std::move(data));
      continue;
    }
    Offer offer{
        activation, rank, ++offers_seen_, {key.begin(), key.end()}, {below.begin(), below.end()}};
    if (pool_.feeder == nullptr) {
      offers_.push(std::move(offer));
    } else {
      offer.inside = std::make_shared<detail::Handle>(std::move(data));
      rendezvous_.arrive(key, std::move(offer));
    }
  }
  pool_.engine.guest().leave();  // Tells the pool of the new frames.
  Index& due = credit_due_[rank];
  due += std::ssize(batch);
  if (due >= channel_.credit_bytes() / 4) channel_.post(rank, Kind::credit, std::exchange(due, 0));
}

// A payload that came inside its activation took no time that we could see.
void Inbox::note_message(const Activation& activation, std::span<const Index> key,
                         std::optional<trace::Ticks> start) const {
  trace::Recorder* const recorder = pool_.engine.recorder();
  if (recorder == nullptr) return;
  const trace::Ticks end = trace::now();
  recorder->messages().add({trace::Kind::message,
                            {pool_.classes[activation.task_class].label, key},
                            {},
                            start.value_or(end),
                            end,
                            static_cast<std::uint64_t>(activation.extent.bytes())});
}

void Inbox::accept(const Offer& offer) {
  const auto data = std::make_shared<detail::Handle>(
      data::allocate(offer.activation.extent, large_payloads_, pool_.host_memory()));
  const std::span payload(static_cast<std::byte*>((*data)->host.data),
                          static_cast<std::size_t>(offer.activation.extent.bytes()));
  const trace::Ticks start = pool_.is_watched ? trace::now() : 0;
  const int tag = channel_.transport.receive(offer.rank, payload, [this, offer, data, start] {
    --in_flight_;
    note_message(offer.activation, offer.key, start);
    deliver(offer.rank, offer.activation, offer.key, offer.below, std::move(*data));
  });
  ++in_flight_;
  channel_.post(offer.rank, Kind::accept, Accept{offer.activation.offer, tag});
}

void Inbox::deliver(int rank, const Activation& activation, std::span<const Index> key,
                    std::span<const int> below, detail::Handle data) {
  if (pool_.has_failed()) return;
  if (!below.empty()) outbox_.forward(activation, key, data, below);
  pool_.engine.guest().receive(pool_, activation.task_class, key.data(), activation.output,
                               std::move(data));
  // Not after a failure: this rank may have reported long ago, and the writer would then succeed.
  if (activation.write_back_token != 0 && !pool_.has_failed()) {
    channel_.post(rank, Kind::landed, activation.write_back_token);
  }
}

}  // namespace furl::comm
