// A vector of trivially copyable items that keeps the first few inside itself.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>

namespace juliet {

template <class T, uint32_t N, class Allocator = std::allocator<T>>
class SmallVector {
public:
    SmallVector() = default;
    explicit SmallVector(size_t count, T item = T()) { resize(count, item); }
    explicit SmallVector(std::span<const T> items) { append(items); }
    SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
    SmallVector(const SmallVector& other) { append(other); }
    SmallVector(SmallVector&& other) noexcept { take(other); }
    ~SmallVector() { release(); }

    SmallVector& operator=(const SmallVector& other) {
        if (this != &other) assign(other);
        return *this;
    }
    SmallVector& operator=(SmallVector&& other) noexcept {
        if (this != &other) {
            release();
            take(other);
        }
        return *this;
    }

    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* data() { return data_; }
    [[nodiscard]] const T* data() const { return data_; }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    [[nodiscard]] T& back() { return data_[size_ - 1]; }
    [[nodiscard]] const T& back() const { return data_[size_ - 1]; }
    T& operator[](size_t i) { return data_[i]; }
    const T& operator[](size_t i) const { return data_[i]; }

    void push_back(T item) {
        if (size_ == capacity_) [[unlikely]] {
            grow(size_ + 1);
        }
        data_[size_++] = item;
    }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }
    void reserve(size_t count) {
        if (count > capacity_) grow(count);
    }
    void resize(size_t count, T item = T()) {
        reserve(count);
        for (size_t i = size_; i < count; ++i) data_[i] = item;
        size_ = static_cast<uint32_t>(count);
    }
    // `items` must lie outside this vector.
    void append(std::span<const T> items) {
        reserve(size_ + items.size());
        for (const T& item : items) data_[size_++] = item;
    }
    void assign(std::span<const T> items) {
        clear();
        append(items);
    }
    void insert_at(size_t index, T item) {
        push_back(item);
        std::memmove(static_cast<void*>(data_ + index + 1), data_ + index, (size_ - 1 - index) * sizeof(T));
        data_[index] = item;
    }
    void erase_at(size_t index) {
        --size_;
        std::memmove(static_cast<void*>(data_ + index), data_ + index + 1, (size_ - index) * sizeof(T));
    }
    // The size if `item` is absent.
    [[nodiscard]] size_t index_of(const T& item) const {
        size_t i = 0;
        while (i < size_ && !(data_[i] == item)) ++i;
        return i;
    }
    [[nodiscard]] bool contains(const T& item) const { return index_of(item) != size_; }

private:
    T* inside() { return reinterpret_cast<T*>(storage_); }

    __attribute__((noinline)) void grow(size_t least) {
        const size_t capacity = least > size_t{capacity_} * 2 ? least : size_t{capacity_} * 2;
        T* data = Allocator().allocate(capacity);
        std::memcpy(static_cast<void*>(data), data_, size_ * sizeof(T));
        release();
        data_ = data;
        capacity_ = static_cast<uint32_t>(capacity);
    }
    void release() {
        if (data_ != inside()) Allocator().deallocate(data_, capacity_);
    }
    void take(SmallVector& other) {
        size_ = other.size_;
        capacity_ = other.capacity_;
        data_ = other.data_ == other.inside() ? inside() : other.data_;
        if (data_ == inside()) std::memcpy(storage_, other.storage_, size_ * sizeof(T));
        other.data_ = other.inside();
        other.size_ = 0;
        other.capacity_ = N;
    }

    T* data_ = inside();
    uint32_t size_ = 0;
    uint32_t capacity_ = N;
    alignas(T) char storage_[N * sizeof(T)];
};

}  // namespace juliet
