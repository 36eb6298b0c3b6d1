using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>
    /// Owns an object that has no threads or callbacks. One that is disposed during a call lives until the call
    /// ends, and so does the text that it lent.
    /// </summary>
    internal sealed unsafe class OwnedHandle : SafeHandle
    {
        private readonly ulong id;
        private readonly Func<ulong, GwStatus> destroy;

        public OwnedHandle(ulong id, Func<ulong, GwStatus> destroy) : base(IntPtr.Zero, true) =>
            (this.id, this.destroy) = (id, destroy);

        /// <summary>A function that lists, with its leading arguments bound.</summary>
        public delegate GwStatus Lister<T>(ulong id, T* items, nuint capacity, nuint* count) where T : unmanaged;

        /// <summary>A function with one result, with its other arguments bound.</summary>
        public delegate GwStatus Getter<T>(ulong id, T* result) where T : unmanaged;

        /// <summary>The same for a result that may grow.</summary>
        public delegate GwStatus GrowingGetter<T>(ulong id, T* result, nuint structSize) where T : unmanaged;

        public override bool IsInvalid => id == 0;

        public static string Text(byte* lent) => Marshal.PtrToStringUTF8((IntPtr)lent);

        /// <summary>Keeps the object alive until the lease is disposed.</summary>
        public Lease Borrow() => new(this);

        public T Get<T>(Getter<T> get) where T : unmanaged
        {
            using Lease lease = Borrow();
            T result;
            Status.Check(get(id, &result));
            return result;
        }

        public T GetGrowing<T>(GrowingGetter<T> get) where T : unmanaged => Get<T>((id, result) => get(id, result, (nuint)sizeof(T)));

        public T[] List<T>(Lister<T> list) where T : unmanaged
        {
            using Lease lease = Borrow();
            return ListOf(id, list);
        }

        /// <summary>It asks until the count holds, since a street map may change between two calls.</summary>
        public static T[] ListOf<T>(ulong id, Lister<T> list) where T : unmanaged
        {
            nuint count = 0;
            T[] items;
            do
            {
                items = new T[checked((int)count)];
                fixed (T* to = items)
                {
                    Status.Check(list(id, to, count, &count));
                }
            }
            while (count != (nuint)items.Length);
            return items;
        }

        protected override bool ReleaseHandle() => destroy(id) == GwStatus.Ok;

        public readonly struct Lease : IDisposable
        {
            private readonly OwnedHandle owner;

            public Lease(OwnedHandle owner)
            {
                bool added = false;
                (this.owner = owner).DangerousAddRef(ref added);
            }

            public ulong Id => owner.id;

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
