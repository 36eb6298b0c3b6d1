using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>
    /// Destroys a service that nobody disposed. The library checks ids itself, so a call that races
    /// with this gets a status, and calls need no reference counting.
    /// </summary>
    internal sealed class GroundHandle : SafeHandle
    {
        /// <summary>The base handle is a weak reference to the owner, by which callbacks find it.</summary>
        public GroundHandle(ulong id, Ground owner) : base(IntPtr.Zero, true)
        {
            Id = id;
            SetHandle(GCHandle.ToIntPtr(GCHandle.Alloc(owner, GCHandleType.Weak)));
        }

        public ulong Id { get; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            GCHandle.FromIntPtr(handle).Free();
            return Api.gw_ground_destroy(Id) is GwStatus.Ok or GwStatus.ErrorInvalidHandle;
        }
    }
}
