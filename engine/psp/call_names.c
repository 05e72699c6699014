/* The names of system calls that this machine lacks, so that a report need not give a bare NID. Their source is the
 * PSPSDK's import stubs and headers (pspdev/pspsdk, under src). */
#include "engine/psp/call_names.h"

#include "engine/psp/library.h"

#include <stdlib.h>
#include <string.h>

typedef struct numbered_name {
    uint32_t nid;
    const char *name;
} numbered_name;

// clang-format off
/* The NID of each is the start of its SHA-1. */
static const char *const hashed_names[] = {
    /* ExceptionManagerForKernel */
    "sceKernelGetActiveDefaultExceptionHandler", "sceKernelRegisterDefaultExceptionHandler",
    "sceKernelRegisterExceptionHandler", "sceKernelRegisterNmiHandler", "sceKernelRegisterPriorityExceptionHandler",
    "sceKernelReleaseDefaultExceptionHandler", "sceKernelReleaseExceptionHandler", "sceKernelReleaseNmiHandler",
    /* InitForKernel */
    "sceKernelApplicationType", "sceKernelBootFrom", "sceKernelGetChunk", "sceKernelInitApitype",
    "sceKernelInitFileName", "sceKernelRegisterChunk", "sceKernelReleaseChunk", "sceKernelSetInitCallback",
    "sceKernelShowIntrHandlerInfo", "sceKernelShowIntrMaskTime", "sceKernelStartIntrLogging",
    /* InterruptManager */
    "QueryIntrHandlerInfo", "sceKernelIsSubInterruptOccurred", "sceKernelRegisterUserSpaceIntrStack",
    "sceKernelResumeSubIntr", "sceKernelSuspendSubIntr",
    /* InterruptManagerForKernel */
    "QueryInterruptManCB", "RegisterContextHooks", "ReleaseContextHooks", "ReturnToThread", "SaveThreadContext",
    "SupportIntr", "UnSupportIntr", "_sceKernelGetCpuClockCounterHigh", "_sceKernelGetCpuClockCounterLow",
    "sceKernelCallSubIntrHandler", "sceKernelCallUserIntrHandler", "sceKernelCpuEnableIntr", "sceKernelDisableIntr",
    "sceKernelEnableIntr", "sceKernelGetCpuClockCounter", "sceKernelGetCpuClockCounterWide",
    "sceKernelGetInterruptExitCount", "sceKernelGetUserIntrStack", "sceKernelIsInterruptOccurred",
    "sceKernelIsIntrContext", "sceKernelQuerySystemCall", "sceKernelRegisterDebuggerIntrHandler",
    "sceKernelRegisterIntrHandler", "sceKernelRegisterSystemCallTable", "sceKernelReleaseDebuggerIntrHandler",
    "sceKernelReleaseIntrHandler", "sceKernelResumeIntr", "sceKernelSetIntrLevel", "sceKernelSetPrimarySyscallHandler",
    "sceKernelSuspendIntr",
    /* IoFileMgrForKernel */
    "sceIoAddDrv", "sceIoAssign", "sceIoCancel", "sceIoChangeThreadCwd", "sceIoChstat", "sceIoCloseAll", "sceIoDelDrv",
    "sceIoGetDevType", "sceIoGetThreadCwd", "sceIoReopen", "sceIoUnassign",
    /* KDebugForKernel */
    "Kprintf", "sceKernelAssert", "sceKernelDebugEcho", "sceKernelDebugEchoSet", "sceKernelDebugRead",
    "sceKernelDebugWrite", "sceKernelGetDebugPutchar", "sceKernelRegisterAssertHandler",
    "sceKernelRegisterDebugPutchar", "sceKernelRegisterDebugRead", "sceKernelRegisterDebugWrite",
    "sceKernelRegisterKprintfHandler", "sceKernelRemoveByDebugSection",
    /* LoadCoreForKernel */
    "sceKernelAllocModule", "sceKernelApplyElfRelSection", "sceKernelApplyPspRelSection", "sceKernelCanReleaseLibrary",
    "sceKernelCheckExecFile", "sceKernelCheckPspConfig", "sceKernelCreateModule", "sceKernelDcacheWBinvAll",
    "sceKernelDeleteModule", "sceKernelFindModuleByAddress", "sceKernelFindModuleByName", "sceKernelFindModuleByUID",
    "sceKernelFreeModule", "sceKernelGetModuleList", "sceKernelIcacheClearAll", "sceKernelLinkLibraryEntries",
    "sceKernelLinkLibraryEntriesForUser", "sceKernelLoadExecutableObject", "sceKernelModuleAssign",
    "sceKernelModuleCount", "sceKernelModuleFromUID", "sceKernelProbeExecutableObject", "sceKernelQueryLoadCoreCB",
    "sceKernelRegisterLibrary", "sceKernelRegisterLibraryForUser", "sceKernelRegisterModule", "sceKernelReleaseLibrary",
    "sceKernelReleaseModule", "sceKernelUnLinkLibraryEntries",
    /* LoadExecForKernel */
    "sceKernelCheckExitCallback", "sceKernelExitVSHKernel", "sceKernelExitVSHVSH", "sceKernelInvokeExitCallback",
    "sceKernelLoadExecBufferPlain", "sceKernelLoadExecBufferPlain0", "sceKernelLoadExecBufferVSHFromHost",
    "sceKernelLoadExecBufferVSHPlain", "sceKernelLoadExecBufferVSHUsbWlan", "sceKernelLoadExecBufferVSHUsbWlanDebug",
    "sceKernelLoadExecFromHost", "sceKernelLoadExecVSHDisc", "sceKernelLoadExecVSHDiscDebug",
    "sceKernelLoadExecVSHDiscUpdater", "sceKernelLoadExecVSHFromHost", "sceKernelLoadExecVSHMs1",
    "sceKernelLoadExecVSHMs2", "sceKernelLoadExecVSHMs3", "sceKernelLoadExecVSHMs4", "sceKernelLoadExecVSHMs5",
    "sceKernelUnregisterExitCallback",
    /* ModuleMgrForKernel */
    "sceKernelLoadModuleBuffer", "sceKernelLoadModuleBufferUsbWlan", "sceKernelLoadModuleBufferVSH",
    "sceKernelLoadModuleBufferWithApitype", "sceKernelLoadModuleMs", "sceKernelLoadModuleVSH",
    "sceKernelLoadModuleVSHByID", "sceKernelLoadModuleVSHPlain", "sceKernelLoadModuleWithApitype",
    "sceKernelRebootBeforeForKernel", "sceKernelRebootBeforeForUser", "sceKernelSearchModuleByAddress",
    "sceKernelSearchModuleByName",
    /* sceAtrac3plus */
    "sceAtracEndEntry", "sceAtracStartEntry",
    /* sceAudio */
    "sceAudioGetInputLength", "sceAudioInput", "sceAudioInputBlocking", "sceAudioInputInit", "sceAudioInputInitEx",
    "sceAudioOneshotOutput", "sceAudioPollInputEnd", "sceAudioWaitInputEnd",
    /* sceAudio_driver */
    "sceAudioEnd", "sceAudioInit", "sceAudioLoopbackTest", "sceAudioSetFrequency", "sceAudioSetVolumeOffset",
    /* sceAudiocodec */
    "sceAudiocodecGetInfo",
    /* sceAudioRouting */
    "sceAudioRoutingGetMode", "sceAudioRoutingGetVolumeMode", "sceAudioRoutingSetMode", "sceAudioRoutingSetVolumeMode",
    /* sceChnnlsv */
    "sceSdCleanList", "sceSdCreateList", "sceSdGetLastIndex", "sceSdRemoveValue", "sceSdSetIndex", "sceSdSetMember",
    /* sceCtrl */
    "sceCtrlClearRapidFire", "sceCtrlGetSuspendingExtraSamples", "sceCtrlSetRapidFire",
    "sceCtrlSetSuspendingExtraSamples",
    /* sceCtrl_driver */
    "sceCtrlEnd", "sceCtrlGetButtonIntercept", "sceCtrlGetIdleCancelKey", "sceCtrlInit", "sceCtrlResume",
    "sceCtrlSetButtonIntercept", "sceCtrlSetIdleCancelKey", "sceCtrlSetSpecialButtonCallback", "sceCtrlSuspend",
    /* sceDisplay_driver */
    "sceDisplayDisable", "sceDisplayEnable", "sceDisplayEnd", "sceDisplayGetForegroundLevel", "sceDisplayGetVblankRest",
    "sceDisplayInit", "sceDisplaySetBrightness",
    /* sceGe_driver */
    "sceGeEdramInit", "sceGeEnd", "sceGeGetReg", "sceGeInit",
    /* sceGe_user */
    "sceGeEdramSetSize",
    /* sceHprm */
    "sceHprmPeekLatch", "sceHprmReadLatch", "sceHprmRegisterCallback",
    /* sceHprm_driver */
    "sceHprmEnd", "sceHprmGetInternalState", "sceHprmGetModel", "sceHprmInit", "sceHprmReset", "sceHprmResume",
    "sceHprmSetConnectCallback", "sceHprmSuspend",
    /* sceHttp */
    "sceHttpAbortRequest", "sceHttpAddCookie", "sceHttpAddExtraHeader", "sceHttpCreateConnection",
    "sceHttpCreateConnectionWithURL", "sceHttpCreateRequest", "sceHttpCreateRequestWithURL", "sceHttpCreateTemplate",
    "sceHttpDeleteConnection", "sceHttpDeleteHeader", "sceHttpDeleteRequest", "sceHttpDeleteTemplate",
    "sceHttpDisableAuth", "sceHttpDisableCache", "sceHttpDisableCookie", "sceHttpDisableKeepAlive",
    "sceHttpDisableRedirect", "sceHttpEnableAuth", "sceHttpEnableCache", "sceHttpEnableCookie",
    "sceHttpEnableKeepAlive", "sceHttpEnableRedirect", "sceHttpEnd", "sceHttpEndCache", "sceHttpFlushAuthList",
    "sceHttpFlushCache", "sceHttpGetAllHeader", "sceHttpGetContentLength", "sceHttpGetCookie", "sceHttpGetNetworkErrno",
    "sceHttpGetNetworkPspError", "sceHttpGetProxy", "sceHttpGetStatusCode", "sceHttpInit", "sceHttpInitCache",
    "sceHttpIsRequestInCache", "sceHttpLoadSystemCookie", "sceHttpReadData", "sceHttpSaveSystemCookie",
    "sceHttpSendRequest", "sceHttpSendRequestInCacheFirstMode", "sceHttpSetAuthInfoCB", "sceHttpSetAuthInfoCallback",
    "sceHttpSetCacheContentLengthMaxSize", "sceHttpSetConnectTimeOut", "sceHttpSetCookieRecvCallback",
    "sceHttpSetCookieSendCallback", "sceHttpSetMallocFunction", "sceHttpSetProxy", "sceHttpSetRecvBlockSize",
    "sceHttpSetRecvTimeOut", "sceHttpSetRedirectCallback", "sceHttpSetResHeaderMaxSize", "sceHttpSetResolveRetry",
    "sceHttpSetResolveTimeOut", "sceHttpSetSendTimeOut", "sceHttpsDisableOption", "sceHttpsEnableOption", "sceHttpsEnd",
    "sceHttpsGetCaList", "sceHttpsGetSslError", "sceHttpsInit", "sceHttpsInitWithPath", "sceHttpsLoadDefaultCert",
    "sceHttpsSetSslCallback",
    /* sceIdStorage_driver */
    "sceIdStorageCreateAtomicLeaves", "sceIdStorageCreateLeaf", "sceIdStorageDeleteLeaf", "sceIdStorageEnd",
    "sceIdStorageEnumId", "sceIdStorageFlush", "sceIdStorageFormat", "sceIdStorageGetLeafSize", "sceIdStorageInit",
    "sceIdStorageIsDirty", "sceIdStorageIsFormatted", "sceIdStorageIsReadOnly", "sceIdStorageLookup",
    "sceIdStorageReadLeaf", "sceIdStorageResume", "sceIdStorageSuspend", "sceIdStorageUnformat", "sceIdStorageUpdate",
    "sceIdStorageWriteLeaf",
    /* sceImpose */
    "sceImposeGetBacklightOffTime", "sceImposeGetHomePopup", "sceImposeGetLanguageMode", "sceImposeGetUMDPopup",
    "sceImposeHomeButton", "sceImposeSetBacklightOffTime", "sceImposeSetHomePopup", "sceImposeSetLanguageMode",
    "sceImposeSetUMDPopup",
    /* sceImpose_driver */
    "sceImposeChanges", "sceImposeCheckVideoOut", "sceImposeEnd", "sceImposeGetBatteryIconStatus", "sceImposeGetParam",
    "sceImposeGetStatus", "sceImposeInit", "sceImposeResume", "sceImposeSetParam", "sceImposeSetStatus",
    "sceImposeSetVideoOutMode", "sceImposeSuspend",
    /* sceJpeg */
    "sceJpegCsc", "sceJpegDecodeMJpeg", "sceJpegDecodeMJpegYCbCr", "sceJpegGetOutputInfo", "sceJpegMJpegCsc",
    /* sceMpeg */
    "sceMpegAtracDecode", "sceMpegAvcDecode", "sceMpegAvcDecodeDetail", "sceMpegAvcDecodeDetail2",
    "sceMpegAvcDecodeMode", "sceMpegAvcDecodeStop", "sceMpegChangeGetAuMode", "sceMpegChangeGetAvcAuMode",
    "sceMpegFlushAllStream", "sceMpegFlushStream", "sceMpegFreeAvcEsBuf", "sceMpegGetAtracAu", "sceMpegGetAvcAu",
    "sceMpegGetPcmAu", "sceMpegInitAu", "sceMpegMallocAvcEsBuf", "sceMpegQueryAtracEsSize", "sceMpegQueryPcmEsSize",
    "sceMpegRegistStream", "sceMpegUnRegistStream",
    /* sceMpegbase */
    "sceMpegBaseCscAvc", "sceMpegBaseCscInit", "sceMpegBaseCscVme", "sceMpegBaseYCrCbCopy", "sceMpegBaseYCrCbCopyVme",
    /* sceMpegbase_driver */
    "sceMpegBaseInit",
    /* sceNand_driver */
    "sceNandCalcEcc", "sceNandCollectEcc", "sceNandEnd", "sceNandEraseAllBlock", "sceNandEraseBlock",
    "sceNandEraseBlockWithRetry", "sceNandGetPageSize", "sceNandGetPagesPerBlock", "sceNandGetTotalBlocks",
    "sceNandInit", "sceNandIsBadBlock", "sceNandLock", "sceNandReadAccess", "sceNandReadBlockWithRetry",
    "sceNandReadExtraOnly", "sceNandReadId", "sceNandReadPages", "sceNandReadPagesRawAll", "sceNandReadStatus",
    "sceNandReset", "sceNandResume", "sceNandSetWriteProtect", "sceNandSuspend", "sceNandTestBlock", "sceNandUnlock",
    "sceNandVerifyBlockWithRetry", "sceNandVerifyEcc", "sceNandWriteAccess", "sceNandWriteBlock",
    "sceNandWriteBlockWithVerify", "sceNandWritePages",
    /* sceNet */
    "sceNetEtherNtostr", "sceNetEtherStrton", "sceNetFreeThreadinfo", "sceNetGetMallocStat", "sceNetThreadAbort",
    /* sceNet_lib */
    "sceNetConfigGetEtherAddr", "sceNetRand",
    /* sceNetAdhoc */
    "sceNetAdhocGameModeCreateMaster", "sceNetAdhocGameModeCreateReplica", "sceNetAdhocGameModeDeleteMaster",
    "sceNetAdhocGameModeDeleteReplica", "sceNetAdhocGameModeUpdateMaster", "sceNetAdhocGameModeUpdateReplica",
    "sceNetAdhocGetPdpStat", "sceNetAdhocGetPtpStat", "sceNetAdhocGetSocketAlert", "sceNetAdhocPdpCreate",
    "sceNetAdhocPdpDelete", "sceNetAdhocPdpRecv", "sceNetAdhocPdpSend", "sceNetAdhocPollSocket", "sceNetAdhocPtpAccept",
    "sceNetAdhocPtpClose", "sceNetAdhocPtpConnect", "sceNetAdhocPtpFlush", "sceNetAdhocPtpListen", "sceNetAdhocPtpOpen",
    "sceNetAdhocPtpRecv", "sceNetAdhocPtpSend", "sceNetAdhocSetSocketAlert",
    /* sceNetAdhocctl */
    "sceNetAdhocctlAddHandler", "sceNetAdhocctlConnect", "sceNetAdhocctlCreate", "sceNetAdhocctlCreateEnterGameMode",
    "sceNetAdhocctlDelHandler", "sceNetAdhocctlDisconnect", "sceNetAdhocctlExitGameMode", "sceNetAdhocctlGetAddrByName",
    "sceNetAdhocctlGetAdhocId", "sceNetAdhocctlGetGameModeInfo", "sceNetAdhocctlGetNameByAddr",
    "sceNetAdhocctlGetParameter", "sceNetAdhocctlGetPeerInfo", "sceNetAdhocctlGetPeerList", "sceNetAdhocctlGetScanInfo",
    "sceNetAdhocctlGetState", "sceNetAdhocctlJoin", "sceNetAdhocctlJoinEnterGameMode", "sceNetAdhocctlScan",
    /* sceNetAdhocMatching */
    "sceNetAdhocMatchingAbortSendData", "sceNetAdhocMatchingCancelTarget", "sceNetAdhocMatchingCancelTargetWithOpt",
    "sceNetAdhocMatchingCreate", "sceNetAdhocMatchingDelete", "sceNetAdhocMatchingGetHelloOpt",
    "sceNetAdhocMatchingGetMembers", "sceNetAdhocMatchingGetPoolMaxAlloc", "sceNetAdhocMatchingGetPoolStat",
    "sceNetAdhocMatchingInit", "sceNetAdhocMatchingSelectTarget", "sceNetAdhocMatchingSendData",
    "sceNetAdhocMatchingSetHelloOpt", "sceNetAdhocMatchingStart", "sceNetAdhocMatchingStop", "sceNetAdhocMatchingTerm",
    /* sceNetApctl */
    "sceNetApctlAddHandler", "sceNetApctlConnect", "sceNetApctlDelHandler", "sceNetApctlGetInfo",
    /* sceNetInet */
    "sceNetInetAccept", "sceNetInetBind", "sceNetInetClose", "sceNetInetCloseWithRST", "sceNetInetConnect",
    "sceNetInetGetErrno", "sceNetInetGetTcpcbstat", "sceNetInetGetUdpcbstat", "sceNetInetGetpeername",
    "sceNetInetGetsockname", "sceNetInetGetsockopt", "sceNetInetInetAddr", "sceNetInetInetAton", "sceNetInetInetNtop",
    "sceNetInetInetPton", "sceNetInetListen", "sceNetInetPoll", "sceNetInetRecv", "sceNetInetRecvfrom",
    "sceNetInetRecvmsg", "sceNetInetSelect", "sceNetInetSend", "sceNetInetSendmsg", "sceNetInetSendto",
    "sceNetInetSetsockopt", "sceNetInetShutdown", "sceNetInetSocket", "sceNetInetSocketAbort",
    /* sceNetResolver */
    "sceNetResolverCreate", "sceNetResolverDelete", "sceNetResolverStartAtoN", "sceNetResolverStartNtoA",
    "sceNetResolverStop",
    /* scePaf */
    "Heap_Alloc", "Heap_Create", "Heap_Destroy", "Heap_Free", "acosf", "cosf", "floorf", "free", "malloc", "memcmp",
    "memcpy", "memset", "paf_fini", "png_create_info_struct", "png_create_read_struct", "png_destroy_read_struct",
    "png_error", "png_get_IHDR", "png_get_PLTE", "png_get_tRNS", "png_read_end", "png_read_image", "png_read_info",
    "png_read_update_info", "png_set_packing", "png_set_packswap", "png_set_read_fn", "png_set_sig_bytes",
    "png_start_read_image", "printf", "sce_png_read", "sinf", "sqrtf",
    /* scePower */
    "scePowerBatteryUpdateInfo", "scePowerCancelRequest", "scePowerEncodeUBattery", "scePowerGetBacklightMaximum",
    "scePowerGetBatteryElec", "scePowerGetForceSuspendCapacity", "scePowerGetIdleTimer", "scePowerGetInnerTemp",
    "scePowerGetLowBatteryCapacity", "scePowerGetPowerSwMode", "scePowerGetWlanActivity", "scePowerRequestColdReset",
    "scePowerRequestStandby", "scePowerRequestSuspend", "scePowerRequestSuspendTouchAndGo", "scePowerSetPowerSwMode",
    /* scePower_driver */
    "scePowerEnd", "scePowerGetSectionDescriptionEntry", "scePowerInit", "scePowerLimitPllClock", "scePowerRebootStart",
    "scePowerSetIdleCallback", "scePowerWlanActivate", "scePowerWlanDeactivate",
    /* sceReg */
    "sceRegCloseCategory", "sceRegCloseRegistry", "sceRegCreateKey", "sceRegExit", "sceRegFlushCategory",
    "sceRegFlushRegistry", "sceRegGetKeyInfo", "sceRegGetKeyInfoByName", "sceRegGetKeyValue", "sceRegGetKeyValueByName",
    "sceRegGetKeys", "sceRegGetKeysNum", "sceRegOpenCategory", "sceRegOpenRegistry", "sceRegRemoveCategory",
    "sceRegRemoveKey", "sceRegRemoveRegistry", "sceRegSetKeyValue",
    /* sceReg_driver */
    "sceRegInit",
    /* sceRtc_driver */
    "sceRtcEnd", "sceRtcGetAlarmTick", "sceRtcInit", "sceRtcResume", "sceRtcSetAlarmTick", "sceRtcSetConf",
    "sceRtcSetCurrentTick", "sceRtcSuspend", "sceRtcSynchronize",
    /* sceSasCore */
    "__sceSasConcatenateATRAC3", "__sceSasSetSteepWave", "__sceSasSetTrianglarWave", "__sceSasSetVoiceATRAC3",
    "__sceSasUnsetATRAC3",
    /* sceSircs */
    "sceSircsSend",
    /* sceSsl */
    "sceSslEnd", "sceSslGetIssuerName", "sceSslGetNameEntryCount", "sceSslGetNameEntryInfo", "sceSslGetNotAfter",
    "sceSslGetNotBefore", "sceSslGetSerialNumber", "sceSslGetSubjectName", "sceSslGetUsedMemoryCurrent",
    "sceSslGetUsedMemoryMax", "sceSslInit",
    /* sceSyscon_driver */
    "sceSysconBatteryAuth", "sceSysconBatteryGetCap", "sceSysconBatteryGetCycle", "sceSysconBatteryGetElec",
    "sceSysconBatteryGetInfo", "sceSysconBatteryGetSerial", "sceSysconBatteryGetStatus", "sceSysconBatteryGetStatusCap",
    "sceSysconBatteryGetTemp", "sceSysconBatteryGetVolt", "sceSysconBatteryNop", "sceSysconCmdCancel",
    "sceSysconCmdExec", "sceSysconCmdExecAsync", "sceSysconCmdSync", "sceSysconCtrlHRPower", "sceSysconCtrlLED",
    "sceSysconCtrlLeptonPower", "sceSysconCtrlMsPower", "sceSysconCtrlPower", "sceSysconCtrlTachyonWDT",
    "sceSysconCtrlWlanPower", "sceSysconEnd", "sceSysconGetBaryonStatus", "sceSysconGetBaryonVersion",
    "sceSysconGetHPConnect", "sceSysconGetHoldSwitch", "sceSysconGetLeptonPowerCtrl", "sceSysconGetMsPowerCtrl",
    "sceSysconGetPolestarVersion", "sceSysconGetPommelVersion", "sceSysconGetPowerError", "sceSysconGetPowerStatus",
    "sceSysconGetPowerSwitch", "sceSysconGetTimeStamp", "sceSysconGetUmdSwitch", "sceSysconGetWlanLedCtrl",
    "sceSysconGetWlanPowerCtrl", "sceSysconGetWlanPowerStatus", "sceSysconGetWlanSwitch", "sceSysconInit",
    "sceSysconIsLowBattery", "sceSysconMsOff", "sceSysconMsOn", "sceSysconNop", "sceSysconPowerStandby",
    "sceSysconPowerSuspend", "sceSysconReadAlarm", "sceSysconReadClock", "sceSysconReadPolestarReg",
    "sceSysconReadPommelReg", "sceSysconReadScratchPad", "sceSysconReceiveSetParam", "sceSysconResetDevice",
    "sceSysconResume", "sceSysconSendSetParam", "sceSysconSetAlarmCallback", "sceSysconSetDebugHandlers",
    "sceSysconSuspend", "sceSysconWlanOff", "sceSysconWlanOn", "sceSysconWriteAlarm", "sceSysconWriteClock",
    "sceSysconWritePolestarReg", "sceSysconWritePommelReg", "sceSysconWriteScratchPad",
    /* sceSysEventForKernel */
    "sceKernelIsRegisterSysEventHandler", "sceKernelRegisterSysEventHandler", "sceKernelSysEventDispatch",
    "sceKernelUnregisterSysEventHandler",
    /* sceSysreg_driver */
    "sceSysregAtaBusClockDisable", "sceSysregAtaBusClockEnable", "sceSysregAtaIoDisable", "sceSysregAtaIoEnable",
    "sceSysregAtaResetDisable", "sceSysregAtaResetEnable", "sceSysregAudioBusClockDisable",
    "sceSysregAudioBusClockEnable", "sceSysregAudioIoDisable", "sceSysregAudioIoEnable", "sceSysregAvcResetDisable",
    "sceSysregAvcResetEnable", "sceSysregAwResetDisable", "sceSysregAwResetEnable", "sceSysregDisableIntr",
    "sceSysregDmacBusClockDisable", "sceSysregDmacBusClockEnable", "sceSysregDmacplusBusClockDisable",
    "sceSysregDmacplusBusClockEnable", "sceSysregEmcsmBusClockDisable", "sceSysregEmcsmBusClockEnable",
    "sceSysregEmcsmIoDisable", "sceSysregEmcsmIoEnable", "sceSysregEnableIntr", "sceSysregEnd",
    "sceSysregGetFuseConfig", "sceSysregGetFuseId", "sceSysregGetTachyonVersion", "sceSysregGpioIoDisable",
    "sceSysregGpioIoEnable", "sceSysregIicIoDisable", "sceSysregIicIoEnable", "sceSysregInit",
    "sceSysregInterruptToOther", "sceSysregIntrEnd", "sceSysregIntrInit", "sceSysregKeyIoDisable",
    "sceSysregKeyIoEnable", "sceSysregKirkBusClockDisable", "sceSysregKirkBusClockEnable", "sceSysregKirkResetDisable",
    "sceSysregKirkResetEnable", "sceSysregLcdcIoDisable", "sceSysregLcdcIoEnable", "sceSysregMeBusClockDisable",
    "sceSysregMeBusClockEnable", "sceSysregMeResetDisable", "sceSysregMeResetEnable", "sceSysregMsifBusClockDisable",
    "sceSysregMsifBusClockEnable", "sceSysregMsifIoDisable", "sceSysregMsifIoEnable", "sceSysregMsifResetDisable",
    "sceSysregMsifResetEnable", "sceSysregPwmIoDisable", "sceSysregPwmIoEnable", "sceSysregRequestIntr",
    "sceSysregScResetEnable", "sceSysregSemaTryLock", "sceSysregSemaUnlock", "sceSysregSircsIoDisable",
    "sceSysregSircsIoEnable", "sceSysregSpiIoDisable", "sceSysregSpiIoEnable", "sceSysregTopResetEnable",
    "sceSysregUartIoDisable", "sceSysregUartIoEnable", "sceSysregUsbAcquireIntr", "sceSysregUsbBusClockDisable",
    "sceSysregUsbBusClockEnable", "sceSysregUsbIoDisable", "sceSysregUsbIoEnable", "sceSysregUsbQueryIntr",
    "sceSysregUsbResetDisable", "sceSysregUsbResetEnable", "sceSysregVmeResetDisable", "sceSysregVmeResetEnable",
    /* sceUmd */
    "sceUmdClearDriveStatus", "sceUmdGetDriveStatus", "sceUmdGetSuspendResumeMode", "sceUmdReplacePermit",
    "sceUmdReplaceProhibit", "sceUmdSetDriveStatus", "sceUmdSetSuspendResumeMode",
    /* sceUsb */
    "sceUsbGetDrvList", "sceUsbGetDrvState", "sceUsbWaitCancel", "sceUsbWaitState",
    /* sceUsbBus_driver */
    "sceUsbbdClearFIFO", "sceUsbbdRegister", "sceUsbbdReqCancel", "sceUsbbdReqCancelAll", "sceUsbbdReqRecv",
    "sceUsbbdReqSend", "sceUsbbdStall", "sceUsbbdUnregister",
    /* sceUsbCam */
    "sceUsbCamAutoImageReverseSW", "sceUsbCamGetAntiFlicker", "sceUsbCamGetAutoImageReverseState",
    "sceUsbCamGetBrightness", "sceUsbCamGetContrast", "sceUsbCamGetEvLevel", "sceUsbCamGetImageEffectMode",
    "sceUsbCamGetLensDirection", "sceUsbCamGetMicDataLength", "sceUsbCamGetReadVideoFrameSize",
    "sceUsbCamGetReverseMode", "sceUsbCamGetSaturation", "sceUsbCamGetSharpness", "sceUsbCamGetZoom",
    "sceUsbCamPollReadMicEnd", "sceUsbCamPollReadVideoFrameEnd", "sceUsbCamReadMic", "sceUsbCamReadMicBlocking",
    "sceUsbCamReadVideoFrame", "sceUsbCamReadVideoFrameBlocking", "sceUsbCamRegisterLensRotationCallback",
    "sceUsbCamSetAntiFlicker", "sceUsbCamSetBrightness", "sceUsbCamSetContrast", "sceUsbCamSetEvLevel",
    "sceUsbCamSetImageEffectMode", "sceUsbCamSetMicGain", "sceUsbCamSetReverseMode", "sceUsbCamSetSaturation",
    "sceUsbCamSetSharpness", "sceUsbCamSetZoom", "sceUsbCamSetupMic", "sceUsbCamSetupMicEx", "sceUsbCamSetupStill",
    "sceUsbCamSetupStillEx", "sceUsbCamSetupVideo", "sceUsbCamSetupVideoEx", "sceUsbCamStartMic", "sceUsbCamStartVideo",
    "sceUsbCamStillCancelInput", "sceUsbCamStillGetInputLength", "sceUsbCamStillInput", "sceUsbCamStillInputBlocking",
    "sceUsbCamStillPollInputEnd", "sceUsbCamStillWaitInputEnd", "sceUsbCamStopMic", "sceUsbCamStopVideo",
    "sceUsbCamUnregisterLensRotationCallback", "sceUsbCamWaitReadMicEnd", "sceUsbCamWaitReadVideoFrameEnd",
    /* sceUsbstor */
    "sceUsbstorGetStatus",
    /* sceUsbstorBoot */
    "sceUsbstorBootGetDataSize", "sceUsbstorBootRegisterNotify", "sceUsbstorBootSetLoadAddr", "sceUsbstorBootSetStatus",
    "sceUsbstorBootUnregisterNotify",
    /* sceUtility */
    "sceNetplayDialogGetStatus", "sceNetplayDialogInitStart", "sceNetplayDialogShutdownStart", "sceNetplayDialogUpdate",
    "sceUtilityCheckNetParam", "sceUtilityGameSharingGetStatus", "sceUtilityGameSharingInitStart",
    "sceUtilityGameSharingShutdownStart", "sceUtilityGameSharingUpdate", "sceUtilityGetNetParam",
    "sceUtilityHtmlViewerGetStatus", "sceUtilityHtmlViewerInitStart", "sceUtilityHtmlViewerShutdownStart",
    "sceUtilityHtmlViewerUpdate", "sceUtilityLoadUsbModule", "sceUtilityNpSigninGetStatus",
    "sceUtilityNpSigninInitStart", "sceUtilityNpSigninShutdownStart", "sceUtilityNpSigninUpdate",
    "sceUtilityScreenshotContStart", "sceUtilityScreenshotGetStatus", "sceUtilityScreenshotInitStart",
    "sceUtilityScreenshotShutdownStart", "sceUtilityScreenshotUpdate", "sceUtilitySetSystemParamInt",
    "sceUtilitySetSystemParamString", "sceUtilityUnloadUsbModule",
    /* sceUtility_netparam_internal */
    "sceUtilityCopyNetParam", "sceUtilityCreateNetParam", "sceUtilityDeleteNetParam", "sceUtilitySetNetParam",
    /* sceVaudio */
    "sceVaudioChReserveBuffering", "sceVaudioSetAlcMode", "sceVaudioSetEffectType",
    /* sceVideocodec */
    "sceVideocodecDecode", "sceVideocodecDelete", "sceVideocodecGetEDRAM", "sceVideocodecGetVersion",
    "sceVideocodecInit", "sceVideocodecOpen", "sceVideocodecReleaseEDRAM", "sceVideocodecScanHeader",
    "sceVideocodecSetMemory", "sceVideocodecStop",
    /* sceVshBridge */
    "vshAudioSetFrequency", "vshChkregGetPsCode", "vshCtrlReadBufferPositive", "vshDisplaySetHoldMode",
    "vshIdStorageLookup", "vshImposeChanges", "vshImposeGetParam", "vshImposeGetStatus", "vshImposeSetParam",
    "vshImposeSetStatus", "vshIoDevctl", "vshKernelExitVSH", "vshKernelExitVSHVSH", "vshKernelLoadExec",
    "vshKernelLoadExecBufferPlain", "vshKernelLoadExecBufferPlain0", "vshKernelLoadExecBufferVSHFromHost",
    "vshKernelLoadExecBufferVSHPlain", "vshKernelLoadExecBufferVSHUsbWlan", "vshKernelLoadExecBufferVSHUsbWlanDebug",
    "vshKernelLoadExecFromHost", "vshKernelLoadExecVSHDiscDebug", "vshKernelLoadExecVSHDiscUpdater",
    "vshKernelLoadExecVSHMs1", "vshKernelLoadExecVSHMs2", "vshKernelLoadExecVSHMs3", "vshKernelLoadModuleBufferVSH",
    "vshKernelLoadModuleVSH", "vshKernelLoadModuleVSHByID", "vshLflashFatfmtStartFatfmt", "vshMSAudioAuth",
    "vshMSAudioCheckICV", "vshMSAudioDeauth", "vshMSAudioEnd", "vshMSAudioFormatICV", "vshMSAudioGetICVInfo",
    "vshMSAudioGetInitialEKB", "vshMSAudioInit", "vshMSAudioInvalidateICV", "vshMeRpcLock", "vshMeRpcUnlock",
    "vshRtcSetConf", "vshRtcSetCurrentTick", "vshUmdManTerm", "vshVaudioChRelease", "vshVaudioChReserve",
    "vshVaudioOutputBlocking",
    /* sceWlanDrv_lib */
    "sceWlanDevAttach", "sceWlanDevDetach", "sceWlanDevGetStateGPIO", "sceWlanDevIsGameMode", "sceWlanDevSetGPIO",
    "sceWlanGPPrevEstablishActive", "sceWlanGPRecv", "sceWlanGPRegisterCallback", "sceWlanGPSend",
    "sceWlanGPUnRegisterCallback",
    /* StdioForKernel */
    "fdgetc", "fdgets", "fdprintf", "fdputc", "fdputs", "getchar", "gets", "putchar", "puts", "sceKernelStderrReopen",
    "sceKernelStdoutReopen",
    /* StdioForUser */
    "sceKernelStdioClose", "sceKernelStdioLseek", "sceKernelStdioOpen", "sceKernelStdioRead", "sceKernelStdioSendChar",
    "sceKernelStdioWrite",
    /* SysclibForKernel */
    "atob", "bcmp", "bcopy", "bzero", "get_ctype_table", "index", "longjmp", "look_ctype_table", "memchr", "memmove",
    "prnt", "rindex", "setjmp", "snprintf", "sprintf", "strcat", "strchr", "strcmp", "strcpy", "strcspn", "strlen",
    "strncat", "strncmp", "strncpy", "strnlen", "strpbrk", "strrchr", "strspn", "strstr", "strtok", "strtok_r",
    "strtol", "strtoul", "tolower", "toupper", "wmemset",
    /* SysMemForKernel */
    "sceKernelAllocHeapMemory", "sceKernelAllocHeapMemoryWithOption", "sceKernelCallUIDFunction",
    "sceKernelCallUIDObjFunction", "sceKernelCreateHeap", "sceKernelCreateUID", "sceKernelCreateUIDtype",
    "sceKernelCreateUIDtypeInherit", "sceKernelDeleteHeap", "sceKernelDeleteUID", "sceKernelDeleteUIDtype",
    "sceKernelFillFreeBlock", "sceKernelFreeHeapMemory", "sceKernelGetHeapTypeCB", "sceKernelGetSysMemoryInfo",
    "sceKernelGetUIDcontrolBlock", "sceKernelGetUIDcontrolBlockWithType", "sceKernelGetUIDname", "sceKernelGetUIDtype",
    "sceKernelHeapTotalFreeSize", "sceKernelHoldUID", "sceKernelIsHold", "sceKernelIsValidHeap",
    "sceKernelIsValidUserAccess", "sceKernelJointMemoryBlock", "sceKernelLookupUIDFunction",
    "sceKernelPartitionMaxFreeMemSize", "sceKernelPartitionTotalFreeMemSize", "sceKernelQueryBlockSize",
    "sceKernelQueryMemoryBlockInfo", "sceKernelQueryMemoryInfo", "sceKernelQueryMemoryPartitionInfo",
    "sceKernelReleaseUID", "sceKernelRenameUID", "sceKernelResizeMemoryBlock", "sceKernelSearchUIDbyName",
    "sceKernelSetDdrMemoryProtection", "sceKernelSizeLockMemoryBlock", "sceKernelSysMemCheckCtlBlk",
    "sceKernelSysMemDump", "sceKernelSysMemDumpBlock", "sceKernelSysMemDumpTail", "sceKernelSysMemInit",
    "sceKernelSysMemMaxFreeMemSize", "sceKernelSysMemMemSize", "sceKernelSysMemTotalFreeMemSize",
    "sceKernelSysmemIsValidAccess",
    /* SysMemUserForUser */
    "sceKernelPrintf",
    /* SysTimerForKernel */
    "sceSTimerAlloc", "sceSTimerFree", "sceSTimerGetCount", "sceSTimerResetCount", "sceSTimerSetHandler",
    "sceSTimerSetPrscl", "sceSTimerSetTMCY", "sceSTimerStartCount", "sceSTimerStopCount",
    /* ThreadManForKernel */
    "sceKernelAllocateKTLS", "sceKernelCheckThreadKernelStack", "sceKernelExtendKernelStack", "sceKernelFreeKTLS",
    "sceKernelGetKTLS", "sceKernelGetSyscallRA", "sceKernelGetSystemStatusFlag", "sceKernelGetThreadKTLS",
    "sceKernelGetThreadKernelStackFreeSize", "sceKernelGetUserLevel", "sceKernelIsUserModeThread",
    "sceKernelReferSystemStatus", "sceKernelReferThreadEventHandlerStatus", "sceKernelRegisterThreadEventHandler",
    "sceKernelReleaseThreadEventHandler", "sceKernelSuspendAllUserThreads",
    /* ThreadManForUser */
    "_sceKernelReturnFromCallback", "_sceKernelReturnFromTimerHandler",
    /* UtilsForKernel */
    "sceKernelDcacheInvalidateAll", "sceKernelDcacheProbe", "sceKernelDcacheReadTag", "sceKernelDeflateDecompress",
    "sceKernelGetGPI", "sceKernelGzipDecompress", "sceKernelGzipGetComment", "sceKernelGzipGetCompressedData",
    "sceKernelGzipGetInfo", "sceKernelGzipGetName", "sceKernelGzipIsValid", "sceKernelIcacheProbe",
    "sceKernelIcacheReadTag", "sceKernelRegisterLibcRtcFunc", "sceKernelReleaseLibcRtcFunc", "sceKernelSetGPIMask",
    "sceKernelSetGPO", "sceKernelSetGPOMask", "sceUtilsKernelDcacheWBinvRange",
    /* Declared in the SDK's headers, with no stub. */
    "sceDrmBBCipherFinal", "sceDrmBBCipherInit", "sceDrmBBCipherUpdate", "sceDrmBBMacFinal", "sceDrmBBMacFinal2",
    "sceDrmBBMacInit", "sceDrmBBMacUpdate", "sceKernelGetGameInfo", "sceKernelGetModuleIdListForKernel",
    "sceKernelGetSceUidControlBlock", "sceKernelGetSceUidControlBlockWithType", "sceKernelGetSystemStatus",
    "sceKernelLoadModuleBufferBootInitBtcnf", "sceKernelLoadModuleMs2", "sceKernelLoadModuleWithApitype2",
    "sceKernelQueryInitCB", "sceSysconSetHPConnectCallback", "sceSysconSetHRPowerCallback", "sceWlanGPBindRegError",
    /* Custom firmware, which the SDK lacks. The hash is the proof of each name. */
    "kuKernelCall", "kuKernelFindModuleByName", "kuKernelGetUmdFile", "kuKernelLoadModuleWithApitype2",
    "pspUsbDeviceFinishDevice", "pspUsbDeviceSetDevice", "sctrlHENFindDriver", "sctrlHENPatchSyscall",
    "sctrlHENSetMemory", "sctrlHENSetStartModuleHandler", "sctrlKernelLoadExecVSHDiscUpdater",
    "sctrlKernelSetDevkitVersion", "sctrlKernelSetInitApitype", "sctrlKernelSetInitFileName",
    "sctrlKernelSetInitKeyConfig", "sctrlKernelSetUserLevel", "sctrlSEGetConfig", "sctrlSEGetConfigEx",
    "sctrlSEGetUmdFile", "sctrlSEMountUmdFromFile", "sctrlSESetBootConfFileIndex", "sctrlSESetConfig",
    "sctrlSESetConfigEx", "sctrlSESetDiscOut", "sctrlSESetDiscType", "sctrlSESetUmdFile", "sctrlSEUmountUmd",
};

/* Later firmware scrambled its NIDs, and for some calls the SDK has a name of its own. */
static const numbered_name numbered_names[] = {
    {0x7dee14de, "SysclibForKernel___udivdi3"}, {0xdf17f4a2, "SysclibForKernel___udivmoddi4"},
    {0x5e8e5f42, "SysclibForKernel___umoddi3"}, {0x444ed0b7, "sceHprmUnregisterCallback"},
    {0xaaf047ac, "sceKermitMemorySetArgument"}, {0x5280b410, "sceKermitRegisterVirtualIntrHandler"},
    {0x36666181, "sceKermitSendRequest"}, {0x68d55505, "sceKernelReferSysEventHandler"},
};
// clang-format on

const char *psp_call_name(uint32_t nid)
{
    for (const psp_library *const *library = psp_libraries; *library; library++)
        for (const psp_function *function = (*library)->functions; function && function->name; function++)
            if (nid == (function->nid ? function->nid : psp_nid(function->name)))
                return function->name;
    for (size_t i = 0; i < RTR_COUNT(hashed_names); i++)
        if (nid == psp_nid(hashed_names[i]))
            return hashed_names[i];
    for (size_t i = 0; i < RTR_COUNT(numbered_names); i++)
        if (nid == numbered_names[i].nid)
            return numbered_names[i].name;
    return NULL;
}

bool psp_is_import(const char *text)
{
    enum { NID_DIGITS = 8 };
    const char *colon = strrchr(text, ':');
    return colon && strlen(colon + 1) == NID_DIGITS && strspn(colon + 1, "0123456789ABCDEF") == NID_DIGITS;
}

const char *psp_import_name(const char *import)
{
    return psp_is_import(import) ? psp_call_name((uint32_t)strtoul(strrchr(import, ':') + 1, NULL, 16)) : NULL;
}
