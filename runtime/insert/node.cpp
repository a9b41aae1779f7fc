#include "insert/node.hpp"

#include "insert/kinds.hpp"

namespace furl::insert {

Node*& Successors::later_place(int count) {
  const int place = (count - near_count) % Block::size;
  if (place == 0) {
    Block*& link = later_.empty() ? first_block_ : later_.front().next;
    link = &later_.emplace_front();
  }
  return later_.front().nodes.at(place);
}

void Node::empty() {
  if (body != nullptr) kind->body_type->destroy(std::exchange(body, nullptr));
  std::destroy_n(operands, std::exchange(operand_count, 0));
}

void NodeStore::grow() {
  chunks_.push_back(std::make_unique_for_overwrite<std::array<Node, chunk_nodes>>());
  chunk_ = chunks_.size() - 1;
  place_ = 0;
}

}  // namespace furl::insert
