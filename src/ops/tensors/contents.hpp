// Who holds a texture, and who may write it.
//
// Tensors are values, yet an identity should draw nothing. So its result holds the texture of its
// input, and whichever of them is written first leaves for a copy. That works only while every
// write goes through the library, so contents that the app or a prepared operator writes never
// share.

#pragma once

#include "gl/programs/loop_watch.hpp"
#include "gl/textures/texture.hpp"

#include <fragpool/export.hpp>

#include <cassert>

namespace fragpool::ops {

/// One holder's claim on a texture. A copy is another holder. A plain pointer, such as a download
/// in flight has, keeps a texture alive and claims nothing.
class Holding {
public:
    Holding(gl::TexturePtr texture = nullptr) : texture_(std::move(texture)) { count(1); }
    Holding(const Holding& other) : Holding(other.texture_) {}
    Holding& operator=(Holding other) noexcept {
        texture_.swap(other.texture_);
        return *this;
    }
    ~Holding() { count(-1); }

    const gl::TexturePtr& texture() const { return texture_; }
    bool is_shared() const { return texture_ && texture_->holders > 1; }
    /// Of the backend's memory, that would be freed with it.
    std::size_t bytes_held_alone() const {
        return texture_ && texture_->owned && !is_shared() ? texture_->spec.bytes() : 0;
    }

private:
    void count(int change) const {
        if (texture_) {
            texture_->holders += change;
        }
    }

    gl::TexturePtr texture_;
};

/// The elements that a tensor, its views and its reshapes name.
class Contents {
public:
    /// Null for an empty tensor.
    explicit Contents(gl::TexturePtr texture) : holding_(std::move(texture)) {}
    /// Of a recorded call's result: a promise, which that recording may keep as it finishes.
    explicit Contents(std::weak_ptr<detail::Recording> recording)
        : recording_(std::move(recording)) {}

    const Holding& holding() const { return holding_; }
    /// Another texture from now on. It may have other holders, unless these contents are exposed.
    void hold(gl::TexturePtr texture) {
        holding_ = std::move(texture);
        assert(!is_exposed_ || !holding_.is_shared());
    }

    /// Whether they may be written unseen.
    bool is_exposed() const { return is_exposed_; }
    void expose() {
        assert(!holding_.is_shared());
        is_exposed_ = true;
    }

    /// How a carry hands a result on.
    void swap_elements(Contents& other) {
        assert(is_exposed_ && other.is_exposed_);
        std::swap(holding_, other.holding_);
        std::swap(doubts, other.doubts);
    }

    bool is_promise() const { return recording_.has_value(); }
    /// A promise that can no longer be kept: its result became scratch.
    bool is_void() const { return recording_ && recording_->expired(); }
    /// From now on the promise stands for those.
    void keep(std::shared_ptr<Contents> real) {
        assert(is_promise() && !real_ && !real->resolved().is_promise());
        real_ = std::move(real);
    }
    Contents& resolved() { return real_ ? real_->resolved() : *this; }

    gl::Doubts doubts;

private:
    Holding holding_;
    bool is_exposed_ = false;
    std::optional<std::weak_ptr<detail::Recording>> recording_;
    std::shared_ptr<Contents> real_;
};

} // namespace fragpool::ops
