"""All that is kept of a DICOM header, at any depth. docs/images.md gives the reasons.

Nothing here is free text: a number must be a number, and a term must be one of those listed.
"""

NUMBERS = """
    SeriesNumber AcquisitionNumber InstanceNumber ReferencedFrameNumber
    Rows Columns NumberOfFrames SamplesPerPixel BitsAllocated BitsStored HighBit PixelRepresentation
    RescaleSlope RescaleIntercept WindowCenter WindowWidth LossyImageCompressionRatio DoseGridScaling
    PixelIntensityRelationshipSign

    ImagePositionPatient ImageOrientationPatient SliceLocation SliceThickness SpacingBetweenSlices
    PixelSpacing ImagerPixelSpacing NominalScannedPixelSpacing PixelAspectRatio GridFrameOffsetVector
    InStackPositionNumber TemporalPositionIndex TemporalPositionIdentifier NumberOfTemporalPositions
    DimensionIndexValues FrameTime FrameTimeVector CineRate RecommendedDisplayFrameRate TriggerTime

    KVP ExposureTime XRayTubeCurrent Exposure ExposureInuAs ExposureTimeInms XRayTubeCurrentInmA ExposureInmAs
    ExposureIndex TargetExposureIndex DeviationIndex RelativeXRayExposure Sensitivity FocalSpots
    ImageAndFluoroscopyAreaDoseProduct DistanceSourceToDetector DistanceSourceToPatient
    EstimatedRadiographicMagnificationFactor PositionerPrimaryAngle PositionerSecondaryAngle
    BodyPartThickness CompressionForce

    DataCollectionDiameter ReconstructionDiameter GantryDetectorTilt TableHeight RevolutionTime CTDIvol
    SingleCollimationWidth TotalCollimationWidth TableSpeed TableFeedPerRotation SpiralPitchFactor
    ContrastBolusVolume

    MagneticFieldStrength RepetitionTime EchoTime EffectiveEchoTime InversionTime FlipAngle EchoNumbers
    EchoTrainLength NumberOfAverages PixelBandwidth AcquisitionMatrix DiffusionBValue
    DiffusionGradientOrientation

    TransducerFrequency MechanicalIndex DepthOfScanField RegionSpatialFormat RegionDataType
    RegionLocationMinX0 RegionLocationMinY0 RegionLocationMaxX1 RegionLocationMaxY1
    PhysicalUnitsXDirection PhysicalUnitsYDirection PhysicalDeltaX PhysicalDeltaY
"""

_YES_OR_NO = "YES|NO"
_SIDE = "[LRBU]"
_IMAGE_TYPE = (
    "ORIGINAL|DERIVED|MIXED|PRIMARY|SECONDARY|AXIAL|LOCALIZER|OTHER|VOLUME|REFORMATTED|MPR|MIP|AVERAGE|NONE"
    "|ANGIO|CARDIAC|DIFFUSION|PERFUSION|DYNAMIC|STATIC|GATED|WHOLE BODY|TOMO|TOMOSYNTHESIS|ADC|M|P|ND|NORM"
)
TERMS = {
    "Modality": (
        "BI|BMD|CR|CT|DG|DX|ECG|ES|GM|IO|IVOCT|IVUS|LS|MG|MR|NM|OCT|OP|OPT|OT|PA|PT|PX|RF|RG|RTDOSE|RTIMAGE|SC"
        "|SEG|SM|TG|US|XA|XC"
    ),
    "ImageType": _IMAGE_TYPE,
    "FrameType": _IMAGE_TYPE,
    "PatientSex": "[MFO]",
    "BodyPartExamined": (
        "ABDOMEN|ABDOMENPELVIS|ANKLE|AORTA|ARM|BLADDER|BRAIN|BREAST|CHEST|CHESTABDOMEN|CHESTABDPELVIS|CLAVICLE"
        "|COLON|[CTL]SPINE|LSSPINE|TLSPINE|ELBOW|EXTREMITY|EYE|FEMUR|FINGER|FOOT|HEADNECK|HEART|HIP|HUMERUS|JAW"
        "|KIDNEY|KNEE|LEG|LIVER|LUNG|NECK|NECKCHEST|ORBIT|OVARY|PANCREAS|PELVIS|PROSTATE|RIB|SHOULDER|SKULL"
        "|SPINE|SPLEEN|STOMACH|THIGH|THORAX|THYROID|UTERUS|WHOLEBODY|WRIST|HAND|HEAD"
    ),
    "ViewPosition": "AP|PA|[LR]L[DO]?|LAT(ERAL)?|CC|MLO?|LMO?",
    "PatientPosition": "(HF|FF)(S|P|DR|DL)|(LF|RF)[SP]|(AF|PF)D[RL]",
    "PatientOrientation": "(?!.*[LR].*[LR]|.*[AP].*[AP]|.*[HF].*[HF])[LRAPHF]{1,3}",
    "Laterality": _SIDE,
    "ImageLaterality": _SIDE,
    "FrameLaterality": _SIDE,
    "PhotometricInterpretation": "MONOCHROME[12]|PALETTE COLOR|RGB|YBR_(FULL(_422)?|PARTIAL_42[02]|ICT|RCT)",
    "PresentationIntentType": "FOR (PRESENTATION|PROCESSING)",
    "PresentationLUTShape": "IDENTITY|INVERSE",
    "PixelIntensityRelationship": "LIN|LOG|DISP",
    "PixelSpacingCalibrationType": "GEOMETRY|FIDUCIAL",
    "VOILUTFunction": "LINEAR(_EXACT)?|SIGMOID",
    "RescaleType": "HU|US|OD|MGML|Z_EFF|ED|EDW|HU_MOD|PCT",
    "Units": "BQML|GML|CNTS|CPS|NONE|PROPCNTS",
    "LossyImageCompression": "0[01]",
    "BurnedInAnnotation": _YES_OR_NO,
    "RecognizableVisualFeatures": _YES_OR_NO,
    "BreastImplantPresent": _YES_OR_NO,
    "ConversionType": "DV|DI|DF|WSD|SD|SI|DRW|SYN",
    "DetectorType": "DIRECT|SCINTILLATOR|STORAGE|FILM",
    "ConvolutionKernel": (
        r"STANDARD|SOFT|DETAIL|LUNG|CHEST|BONE(PLUS)?|EDGE|FC\d\d|[BHIJU][A-Z]?\d\d[A-Z]?|[YU]?[A-E]|L"
    ),
    "ScanningSequence": "SE|IR|GR|EP|RM",
    "SequenceVariant": "SK|MTC|SS|TRSS|SP|MP|OSP|NONE",
    "MRAcquisitionType": "[123]D",
    "StackID": r"\d{1,3}",
}

# Of this free text, only the maker's name as spelt here is kept.
MAKERS = """
    AGFA ALOKA CANON CARESTREAM ESAOTE FUJI GE HITACHI HOLOGIC KODAK KONICA MINDRAY PHILIPS SAMSUNG SHIMADZU
    SIEMENS SONOSITE TOSHIBA
"""

# A code is kept without its meaning, which is free text, and only from a public scheme.
CODE_SCHEMES = {"SCT": r"\d{6,18}", "SRT": r"[A-Z]{1,2}\d?-[0-9A-F]{4,5}", "DCM": r"\d{6}"}
CODE_SEQUENCES = """
    AnatomicRegionSequence ViewCodeSequence ViewModifierCodeSequence PatientOrientationCodeSequence
    PurposeOfReferenceCodeSequence DerivationCodeSequence
"""

STANDARD_UIDS = "SOPClassUID ReferencedSOPClassUID"
REMAPPED_UIDS = """
    StudyInstanceUID SeriesInstanceUID SOPInstanceUID FrameOfReferenceUID ReferencedSOPInstanceUID
"""
SHIFTED_DATES = "StudyDate SeriesDate AcquisitionDate ContentDate"

SEQUENCES = """
    ReferencedImageSequence SourceImageSequence ReferencedSeriesSequence ReferencedInstanceSequence
    DerivationImageSequence SequenceOfUltrasoundRegions
    SharedFunctionalGroupsSequence PerFrameFunctionalGroupsSequence PixelMeasuresSequence
    PlanePositionSequence PlaneOrientationSequence FrameContentSequence FrameAnatomySequence
    PixelValueTransformationSequence FrameVOILUTSequence CTAcquisitionDetailsSequence CTExposureSequence
    CTXRayDetailsSequence CTReconstructionSequence CTTableDynamicsSequence MREchoSequence MRDiffusionSequence
    DiffusionGradientDirectionSequence MRTimingAndRelatedParametersSequence
"""
