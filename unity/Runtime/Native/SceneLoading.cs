using System;
using System.Collections.Generic;

namespace Groundwork.Native
{
    /// <summary>Spreads the finalizing of loaded scenes over ticks. Use it on one thread at a time.</summary>
    public sealed unsafe class AnimatedSceneQueue<TItem> : IDisposable
    {
        private readonly OwnedHandle handle;
        private readonly Dictionary<ulong, TItem> items = new();
        private readonly ulong[] due;
        private ulong lastId;

        /// <summary>Lets <paramref name="perTick"/> items through each tick, 1 to 65,536.</summary>
        public AnimatedSceneQueue(int perTick = 1)
        {
            ulong id;
            Status.Check(Api.gw_animated_scene_queue_create((uint)perTick, &id));
            handle = new OwnedHandle(id, Api.gw_animated_scene_queue_destroy);
            due = new ulong[perTick];
        }

        /// <summary>Adds an item whose scene has loaded.</summary>
        public void Add(TItem item)
        {
            using OwnedHandle.Lease queue = handle.Borrow();
            Status.Check(Api.gw_animated_scene_queue_add(queue.Id, ++lastId));
            items[lastId] = item;
        }

        /// <summary>Takes this tick's items, oldest first.</summary>
        public TItem[] Tick()
        {
            using OwnedHandle.Lease queue = handle.Borrow();
            nuint count;
            fixed (ulong* to = due)
            {
                Status.Check(Api.gw_animated_scene_queue_tick(queue.Id, to, (nuint)due.Length, &count));
            }
            return Array.ConvertAll(due[..(int)count], id => items.Remove(id, out TItem item) ? item : default);
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();
    }

    /// <summary>Owns the most recently used prototypes, and remembers which scenes are static. Dispose it on the host's thread.</summary>
    public unsafe class PrototypeCache<TNode> : IDisposable where TNode : class
    {
        private readonly NodeCall call;
        private ulong id;

        /// <summary>Holds <paramref name="capacity"/> prototypes, 1 to 65,536, and frees them through the host.</summary>
        public PrototypeCache(ISceneHost host, int capacity)
        {
            ulong made;
            Status.Check(Api.gw_animated_scene_cache_create((uint)capacity, &made));
            id = made;
            call = new NodeCall(host);
        }

        /// <summary>Takes a scene's prototype, or with null remembers that the scene is static.</summary>
        public void Store(object scene, TNode prototype)
        {
            GwNodes nodes = call.Table;
            Status.Check(Api.gw_animated_scene_cache_store(id, &nodes, call.IdOf(scene), call.IdOf(prototype)));
        }

        /// <summary>A scene's prototype, which the next store may free, or null.</summary>
        public TNode Prototype(object scene, out bool isStatic)
        {
            ulong prototype;
            uint flag;
            Status.Check(Api.gw_animated_scene_cache_prototype(id, call.IdOf(scene), &prototype, &flag));
            isStatic = flag != 0;
            return (TNode)call[prototype];
        }

        /// <summary>Frees every prototype.</summary>
        public void Dispose()
        {
            GwNodes nodes = call.Table;
            if (id != 0)
            {
                Status.Check(Api.gw_animated_scene_cache_destroy(id, &nodes));
                id = 0;
                call.Dispose();
            }
            GC.SuppressFinalize(this);
        }
    }
}
