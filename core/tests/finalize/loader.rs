use groundwork_core::finalize::{PrototypeCache, Queue, Remembered};

#[test]
fn the_queue_lets_a_few_ready_items_through_each_tick() {
    let mut queue = Queue::default();
    (1..=5).for_each(|item| queue.push(item));
    assert_eq!(queue.tick(|&item| item != 1), [2]);
    queue.set_per_tick(3).unwrap();
    assert_eq!(queue.tick(|_| true), [1, 3, 4]);
    assert!(queue.set_per_tick(0).is_err());
    assert!(queue.drain().eq([5]));
    assert!(queue.is_empty());
}

#[test]
fn the_cache_frees_the_least_recently_used_and_remembers_static_scenes() {
    let (mut cache, mut freed) = (PrototypeCache::default(), Vec::new());
    cache.set_capacity(2, |node| freed.push(node)).unwrap();
    for (key, prototype) in [("wolf", Some(1)), ("rock", None), ("bear", Some(2))] {
        cache.store(key, prototype, |node| freed.push(node));
    }
    assert_eq!(cache.get("wolf"), Remembered::Animated(&1));
    cache.store("deer", Some(3), |node| freed.push(node));
    assert_eq!(freed, [2]);
    assert_eq!(cache.get("bear"), Remembered::Unknown);
    assert_eq!(cache.get("rock"), Remembered::Static);

    cache.set_capacity(1, |node| freed.push(node)).unwrap();
    cache.clear(|node| freed.push(node));
    assert_eq!(
        (freed, cache.prototype_count(), cache.get("rock")),
        (vec![2, 1, 3], 0, Remembered::Unknown)
    );
}

#[test]
fn storing_again_frees_the_old_prototype_unless_it_is_the_same() {
    let (mut cache, mut freed) = (PrototypeCache::default(), Vec::new());
    for prototype in [None, Some(1), Some(1), Some(2), None] {
        cache.store("wolf", prototype, |node| freed.push(node));
    }
    assert_eq!((freed, cache.get("wolf")), (vec![1, 2], Remembered::Static));
}

#[test]
fn a_prototype_stored_under_a_second_key_is_freed_once() {
    let (mut cache, mut freed) = (PrototypeCache::default(), Vec::new());
    cache.store("wolf", Some(1), |node| freed.push(node));
    cache.store("dog", Some(1), |node| freed.push(node));
    assert_eq!(cache.get("wolf"), Remembered::Unknown);
    cache.clear(|node| freed.push(node));
    assert_eq!(freed, [1]);
}
