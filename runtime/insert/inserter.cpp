// The public classes of <furl/insert.hpp>, which hand everything to a Sequence.
#include <furl/insert.hpp>

#include "insert/sequence.hpp"

namespace furl {

Inserter::Inserter(Context& context, Index window)
    : sequence_(std::make_shared<furl::insert::Sequence>(context, window)) {}

Inserter::~Inserter() = default;

void Inserter::add_task(const TaskOptions& options, const detail::BodyType& body_type, void* body,
                        std::span<const detail::Argument> arguments) {
  sequence_->insert(options, body_type, body, arguments);
}

void Inserter::broadcast(const detail::TileName& tile, std::optional<std::span<const int>> ranks,
                         std::optional<Broadcast> shape) {
  sequence_->broadcast(tile, ranks, shape);
}

void Inserter::forget(const detail::TileName& tile) { sequence_->forget(tile); }

insert::Hold* Inserter::acquire(const detail::Argument& use, const detail::Datum*& datum) {
  insert::Hold* const hold = sequence_->acquire(use);
  if (hold != nullptr) datum = hold->datum;
  return hold;
}

void Inserter::release(insert::Hold* hold) { hold->sequence->release(*hold); }

std::shared_ptr<insert::Partition> Inserter::partition(const detail::TileName& tile, Index rows,
                                                       Index columns) {
  return sequence_->partition(tile, rows, columns);
}

void Inserter::join(const std::shared_ptr<insert::Partition>& partition) {
  sequence_->join(partition);
}

detail::TileName Inserter::name_of_part(const insert::Partition* partition, Index i, Index j) {
  if (partition == nullptr) throw Error("these parts are of no tile");
  return partition->name_of(i, j);
}

void Inserter::wait() { sequence_->wait(); }

Request Inserter::start_message(const detail::Argument& tile, const detail::Envelope& envelope) {
  const insert::NodeRef ending = sequence_->start_message(tile, envelope);
  Request request;
  request.sequence_ = sequence_;
  request.node_ = ending.node;
  request.serial_ = ending.serial;
  return request;
}

void Request::wait() const {
  if (const auto sequence = sequence_.lock()) sequence->wait_for_message({node_, serial_});
}

bool Request::is_done() const {
  const auto sequence = sequence_.lock();
  return !sequence || sequence->has_ended({node_, serial_});
}

}  // namespace furl
